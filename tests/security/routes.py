"""Every route, and the status that each role gets from it. A new route needs a line here.

Ada is playing the first game of a tournament's duel against Bob. Both have entered a second tournament,
which is still open and has no check-in, and Ada has a table to which she has invited Bob. Both are also in
an arena, where Ada is playing a first game that nobody has answered.

An operator made all of these. `organiser` has been given a share of both tournaments and the schedule, and
`outsider` is an organiser who has not. `play` and `read` are the operator's tokens with those scopes.
"""

from typing import NamedTuple

COLUMNS = ("visitor", "stranger", "first", "second", "staff", "banned")
ROLES = (*COLUMNS, "organiser", "outsider", "play", "read")
SIGN_IN = "sign in"  # a redirect to a sign-in page


class Case(NamedTuple):
    """`outcomes` has the columns. The other roles get what a stranger does, unless `others` has them."""

    method: str
    path: str
    outcomes: tuple
    body: dict | None = None
    others: dict = {}

    def outcome(self, role):
        if role in COLUMNS:
            return self.outcomes[COLUMNS.index(role)]
        is_api = self.path.startswith(("/api/", "/metrics"))
        if role in ("play", "read") and not is_api:  # pages know only the session
            return self.outcome("staff")
        if role == "read" and self.method != "GET":
            return self.others.get(role, 403)
        return self.others.get(role, self.outcome("stranger"))

    def but(self, **others):
        return self._replace(others=self.others | others)


def own(case):
    """An organiser may do to their own event what an operator may."""
    return case.but(organiser=case.outcome("staff"))


def organisers(case):
    return own(case).but(outsider=case.outcome("staff"))


def managing(case):
    """Of one's own account."""
    return case.but(play=403, read=403)


def everyone(status):
    return (status,) * len(COLUMNS)


def signed_in(status):
    return (401, status, status, status, status, 401)


def staff(status):
    return (401, 403, 403, 403, status, 401)


def public(status=200):
    """In the API, where a banned player's token is refused even for what a visitor may read."""
    return (status, status, status, status, status, 401)


def admin(status=200):
    return (SIGN_IN, SIGN_IN, SIGN_IN, SIGN_IN, status, SIGN_IN)


def get(path, outcomes):
    return Case("GET", path, outcomes)


def post(path, outcomes, **body):
    return Case("POST", path, outcomes, body)


NINA = {"username": "nina", "password": "seven lanes, one shoe"}
NOWHERE = "http://127.0.0.1:9/"  # no worker runs, so nothing connects to it
WHY = {"reason": "Because"}
EVENTS = ("tournaments/{cup}", "schedules/{schedule}")
API = [
    get("duels", public()),
    post("duels", signed_in(201)),
    post("duels/quick", signed_in(201)),
    get("duels/{duel}", public()),
    post("duels/{duel}/start", (401, 403, 200, 409, 403, 401)),
    post("duels/{duel}/actions", (401, 403, 200, 409, 403, 401), action="leave"),
    post("duels/{duel}/away", (401, 403, 204, 409, 403, 401)),
    get("duels/{duel}/games/ada", (403, 403, 200, 403, 403, 401)),
    get("duels/{duel}/review", public(403)),
    get("duels/{duel}/replay", public(403)),
    get("duels/{duel}/ledger", public(403)),
    get("duels/{duel}/receipt", public()),
    get("site", public()),
    get("duels/{duel}/live", public()),
    post("duels/{duel}/rematch", (401, 403, 409, 409, 403, 401)),
    post("duels/{table}/join", (401, 409, 200, 200, 409, 401)),
    post("duels/{table}/decline", (401, 403, 403, 200, 403, 401)),
    post("duels/{table}/cancel", (401, 403, 200, 403, 403, 401)),
    post("players", everyone(201), **NINA),
    get("players/ada", public()),
    get("players/ada/ratings", public()),
    get("leaderboard", public()),
    post("tokens", everyone(401), **NINA).but(read=401),
    Case("DELETE", "tokens/current", signed_in(204)).but(read=204),
    get("me", signed_in(200)),
    managing(post("me/password", signed_in(400), old="a guess", new="a fresh shoe")),
    get("me/live", signed_in(200)),
    get("live?duel={duel}", public()),
    get("tournaments", public()),
    organisers(post("tournaments", staff(201), name="Cup", stages=[{"format": "single_elimination"}])),
    get("tournaments/{cup}", public()),
    own(Case("PATCH", "tournaments/{open}", staff(200), {"name": "Plate"})),
    own(post("tournaments/{open}/start", staff(200))),
    post("tournaments/{open}/enter", signed_in(200)),
    own(post("tournaments/{open}/enter", (401, 200, 403, 403, 200, 401), player="eve")).but(
        outsider=403, play=403
    ),
    own(post("tournaments/{open}/withdraw", (401, 403, 200, 403, 200, 401), player="ada")),
    own(post("tournaments/{open}/check-in", (401, 403, 409, 403, 409, 401), player="ada")),
    post("tournaments/{cup}/play", signed_in(409)),
    post("tournaments/{arena}/play", (401, 403, 200, 201, 403, 401)),
    *(get(f"tournaments/{{arena}}{part}", public()) for part in ("", "/matches", "/standings", "/ledger")),
    get("duels/{unanswered}", (404, 404, 200, 404, 404, 401)),
    get("duels/{unanswered}/games/ada", (404, 404, 200, 404, 404, 401)),
    *(get(f"tournaments/{{cup}}/{part}", public()) for part in ("entries", "matches", "standings")),
    get("tournaments/{cup}/ledger", public()),
    *(get(f"tournaments/{{cup}}/{part}", public()) for part in ("receipt", "proof")),
    *(get(f"tournaments/{{arena}}/{part}", public()) for part in ("receipt", "proof")),
    get("tournaments/{cup}/live", public()),
    get("schedules", public()),
    get("schedules/{schedule}", public()),
    get("schedules/{schedule}/standings", public()),
    get("feed", public()),
    get("feed/live", public()),
    *(get(f"webhooks{part}", staff(200)) for part in ("", "/{webhook}", "/{webhook}/deliveries")),
    post("webhooks", staff(201), url=NOWHERE),
    *(post(f"webhooks/{{webhook}}/{what}", staff(200)) for what in ("enable", "test")),
    post("webhooks/{webhook}/deliveries/{delivery}/send-again", staff(200)),
    Case("DELETE", "webhooks/{webhook}", staff(204)),
    managing(get("me/notifications", signed_in(200))),
    managing(Case("PATCH", "me/notifications", signed_in(200), {"by_push": []})),
    managing(post("me/email", signed_in(200), email="nina@example.org")),
    managing(Case("DELETE", "me/email", signed_in(204))),
    managing(post("me/subscriptions", signed_in(400), endpoint=NOWHERE)),
    managing(Case("DELETE", "me/subscriptions/unknown", signed_in(204))),
    *(Case(method, "duels/{duel}/looking", signed_in(204)) for method in ("POST", "DELETE")),
    *(
        Case(method, "duels/{unanswered}/looking", (401, 404, 204, 404, 404, 401))
        for method in ("POST", "DELETE")
    ),
    *(
        own(post(f"tournaments/{{cup}}/{verb}", staff(200)))
        for verb in ("pause", "resume", "cancel", "links")
    ),
    own(post("tournaments/{cup}/disqualify", staff(200), player="ada", **WHY)),
    own(post("tournaments/{open}/reinstate", staff(200), player="ada")),
    own(post("tournaments/{open}/reseed", staff(200), players=["bob"])),
    own(post("tournaments/{open}/fill", staff(200), bots=1)),
    own(Case("POST", "tournaments/{open}/roster", staff(200), "username\neve")),
    own(get("tournaments/{cup}/export", staff(200))),
    post("tournaments/{arena}/cancel", staff(200)),
    own(post("matches/{match}/rule", staff(200), winner="bob", **WHY)),
    own(post("duels/{duel}/void", staff(200), **WHY)),
    own(post("duels/{duel}/extend", staff(200), seconds=5, **WHY)),
    post("duels/{table}/void", staff(200), **WHY),
    post("duels/{unanswered}/void", staff(404), **WHY).but(organiser=404, outsider=404),
    organisers(
        post(
            "schedules",
            staff(201),
            name="Daily",
            cron="0 9 * * *",
            tournament={"stages": [{"format": "swiss"}]},
        )
    ),
    own(Case("PATCH", "schedules/{schedule}", staff(200), {"name": "Nightly"})),
    own(Case("DELETE", "schedules/{schedule}", staff(204))),
    *(own(post(f"schedules/{{schedule}}/{verb}", staff(200))) for verb in ("pause", "resume")),
    *(own(get(f"{event}/organisers", staff(200))) for event in EVENTS),
    *(
        own(post(f"{event}/organisers{end}", staff(200), player="outsider"))
        for event in EVENTS
        for end in ("", "/remove")
    ),
    get("outages", staff(200)),
    post("outages", staff(201), since="2027-01-01T00:00:00Z", until="2027-01-01T01:00:00Z", **WHY),
    post("outages/{outage}/withdraw", staff(204)),
    post("duels/{duel}/report", signed_in(403)),
    post("duels/{unanswered}/report", (401, 404, 403, 404, 404, 401)),
    *(get(listing, staff(200)) for listing in ("suspicions", "reports")),
    post("suspicions/{suspicion}/dismiss", staff(204)),
    post("reports/{report}/dismiss", staff(204)),
    get("players", staff(200)),
    post("players", (403, 403, 403, 403, 201, 403), username="nina", external_id="7"),
    *(post(f"players/eve/{verb}", staff(200)) for verb in ("ban", "unban", "erase")),
    *(post(f"players/eve/{verb}", staff(201)) for verb in ("link", "tokens")),
    post("players/eve/rename", staff(200), username="eva"),
    post("players/eve/role", staff(200), role="operator"),
    get("reserved-names", staff(200)),
    post("reserved-names", staff(204), usernames=["nina"]),
    post("reserved-names/release", staff(204), username="treasurer"),
    get("chats", staff(200)),
    post("chats", staff(201), url="json://127.0.0.1:9/another"),
    post("chats/{chat}/test", staff(204)),
    Case("DELETE", "chats/{chat}", staff(204)),
    *(managing(get(f"me/{part}", signed_in(200))) for part in ("tokens", "data")),
    managing(post("me/tokens", signed_in(201))),
    managing(Case("DELETE", "me/tokens/unknown", signed_in(404))),
    managing(post("me/erase", signed_in(400), username="someone else")),
    get("schema", everyone(200)),
    get("docs", everyone(200)),
]
PAGES = [
    *(get(path, everyone(200)) for path in ("", "lobby/fragment", "leaderboard", "rules", "players/ada")),
    *(get(path, everyone(200)) for path in ("duels", "tournaments", "schedules")),
    get("duels/{duel}", everyone(200)),
    get("tournaments/{cup}", everyone(200)),
    get("tournaments/{cup}/fragment", everyone(200)),
    get("tournaments/{arena}", everyone(200)),
    get("duels/{unanswered}", (404, 404, 200, 404, 404, 404)),
    get("fixtures", (SIGN_IN, 200, 200, 200, 200, SIGN_IN)),
    *(get(f"players/ada/fixtures{ending}", everyone(200)) for ending in ("", ".ics")),
    get("schedules/{schedule}", everyone(200)),
    get("translations.js", everyone(200)),
    post("language", everyone(302), language="it"),
    get("signup", (200, 302, 302, 302, 302, 200)),
    post("signup", everyone(302), **NINA),
    get("login", (200, 302, 302, 302, 302, 200)),
    post("login", everyone(200), **NINA),
    post("logout", everyone(302)),
    get("password", (SIGN_IN, 200, 200, 200, 200, SIGN_IN)),
    post("password", (SIGN_IN, 200, 200, 200, 200, SIGN_IN), old="a guess", new="a fresh shoe"),
    get("{link}", everyone(302)),
    post("{link}", everyone(302)),
    get("notifications", (SIGN_IN, 200, 200, 200, 200, SIGN_IN)),
    get("forgot", everyone(200)),
    post("forgot", everyone(302), email="nina@example.org"),
    post("confirm/unknown", everyone(404)),
    post("unsubscribe/unknown", everyone(200)),
    *(get(path, everyone(200)) for path in ("service-worker.js", "manifest.webmanifest")),
    *(get(f"tournaments/{{cup}}/{part}", everyone(200)) for part in ("embed", "qr.svg")),
    get("account", (SIGN_IN, 200, 200, 200, 200, SIGN_IN)),
    *(
        get(path, everyone(404)) for path in ("host", "login/oidc", "login/oidc/callback", "login/oidc/name")
    ),  # off
    get("account/erased", (200, 302, 302, 302, 302, 200)),
    post("login/oidc/link", everyone(404)),
    post("login/oidc/unlink", everyone(302)),
    get("healthz", everyone(200)),
    get("readyz", everyone(200)),
    get("metrics", staff(200)),
]


def console(model, subject, *, add=200, decision=None, for_organisers=False, owned=True):
    """Rows are never edited or deleted, even by staff. To an organiser, another's row does not exist."""

    def of_row(case, theirs=404):
        if not for_organisers:
            return case.but(organiser=403, outsider=403)
        return case.but(organiser=case.outcome("staff") if owned else theirs, outsider=theirs)

    lists = [get(f"{model}/", admin()), get(f"{model}/add/", admin(add))]
    return [
        *(organisers(case) if for_organisers else of_row(case) for case in lists),
        organisers(get(f"{model}/{subject}/", admin(302))),
        of_row(get(f"{model}/{subject}/change/", admin())),
        organisers(post(f"{model}/{subject}/change/", admin(403))),
        of_row(get(f"{model}/{subject}/history/", admin()), theirs=302),
        organisers(post(f"{model}/{subject}/delete/", admin(403), post="yes")),
        of_row(get(f"{model}/{subject}/decide/{decision or 'nothing'}/", admin(200 if decision else 404))),
    ]


def of_tournament(path):
    return own(get(f"tournaments/tournament/{path}", admin())).but(outsider=404)


ADMIN = [
    organisers(get("", admin())),
    organisers(get("login/", (200, 200, 200, 200, 302, 200))),
    post("logout/", everyone(302)),
    get("password_change/", everyone(302)),
    get("password_change/done/", everyone(302)),
    organisers(get("autocomplete/", admin(403))),
    organisers(get("jsi18n/", admin())),
    organisers(get("r/1/1/", admin(404))),
    organisers(get("duels/", admin())),
    organisers(get("nothing", admin(404))),
    organisers(get("logbook/", admin())),
    get("players/", admin()).but(organiser=404, outsider=404),
    get("suspicions/", admin()).but(organiser=404, outsider=404),
    *console("suspicions/suspicion", "{suspicion}", add=403, decision="dismiss"),
    *console("suspicions/report", "{report}", add=403, decision="dismiss"),
    *console("duels/duel", "{duel}", add=403, decision="void", for_organisers=True),
    *console("duels/outage", "{outage}"),
    *console("logbook/logentry", "{entry}", add=403, for_organisers=True, owned=False),
    *console("outbox/webhook", "{webhook}", decision="remove"),
    *console("players/reservedname", "{reserved}", decision="release"),
    get("players/reservedname/release/", admin()).but(organiser=403, outsider=403),
    *console("tournaments/chat", "{chat}", decision="remove"),
    *(
        case.but(organiser=302, outsider=302)
        if case[:2] == ("GET", "players/player/{player}/change/")
        else case
        for case in console("players/player", "{player}", decision="ban")
    ),
    *console("tournaments/schedule", "{schedule}", decision="pause", for_organisers=True),
    *console("tournaments/tournament", "{cup}", decision="cancel", for_organisers=True),
    of_tournament("{arena}/change/").but(organiser=404),
    of_tournament("{open}/decide/roster/"),
    *(of_tournament(f"{{cup}}/export/{what}/") for what in ("json", "matches", "text")),
]
CASES = [
    case._replace(path=prefix + case.path)
    for prefix, cases in (("/api/v1/", API), ("/", PAGES), ("/admin/", ADMIN))
    for case in cases
]
