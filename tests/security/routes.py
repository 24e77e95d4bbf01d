"""Every route, and the status that each role gets from it. A new route needs a line here.

Ada is playing the first game of a tournament's duel against Bob. Both have entered a second tournament,
which is still open and has no check-in, and Ada has a table to which she has invited Bob. Both are also in
an arena, where Ada is playing a first game that nobody has answered.
"""

from typing import NamedTuple

ROLES = ("visitor", "stranger", "first", "second", "staff", "banned")
SIGN_IN = "sign in"  # a redirect to a sign-in page


class Case(NamedTuple):
    method: str
    path: str
    outcomes: tuple
    body: dict | None = None


def everyone(status):
    return (status,) * len(ROLES)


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
    get("duels/{duel}/live", public()),
    post("duels/{duel}/rematch", (401, 403, 409, 409, 403, 401)),
    post("duels/{table}/join", (401, 409, 200, 200, 409, 401)),
    post("duels/{table}/decline", (401, 403, 403, 200, 403, 401)),
    post("duels/{table}/cancel", (401, 403, 200, 403, 403, 401)),
    post("players", everyone(201), **NINA),
    get("players/ada", public()),
    get("players/ada/ratings", public()),
    get("leaderboard", public()),
    post("tokens", everyone(401), **NINA),
    Case("DELETE", "tokens/current", signed_in(204)),
    get("me", signed_in(200)),
    post("me/password", signed_in(400), old="a guess", new="a fresh shoe"),
    get("me/live", signed_in(200)),
    get("live?duel={duel}", public()),
    get("tournaments", public()),
    post("tournaments", staff(201), name="Cup", stages=[{"format": "single_elimination"}]),
    get("tournaments/{cup}", public()),
    Case("PATCH", "tournaments/{open}", staff(200), {"name": "Plate"}),
    post("tournaments/{open}/start", staff(200)),
    post("tournaments/{open}/enter", signed_in(200)),
    post("tournaments/{open}/enter", (401, 200, 403, 403, 200, 401), player="eve"),
    post("tournaments/{open}/withdraw", (401, 403, 200, 403, 200, 401), player="ada"),
    post("tournaments/{open}/check-in", (401, 403, 409, 403, 409, 401), player="ada"),
    post("tournaments/{cup}/play", signed_in(409)),
    post("tournaments/{arena}/play", (401, 403, 200, 201, 403, 401)),
    *(get(f"tournaments/{{arena}}{part}", public()) for part in ("", "/matches", "/standings", "/ledger")),
    get("duels/{unanswered}", (404, 404, 200, 404, 404, 401)),
    get("duels/{unanswered}/games/ada", (404, 404, 200, 404, 404, 401)),
    *(get(f"tournaments/{{cup}}/{part}", public()) for part in ("entries", "matches", "standings")),
    get("tournaments/{cup}/ledger", public()),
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
    get("me/notifications", signed_in(200)),
    Case("PATCH", "me/notifications", signed_in(200), {"by_push": []}),
    post("me/email", signed_in(400), email="nina@example.org", password="a guess"),
    Case("DELETE", "me/email", signed_in(204)),
    post("me/subscriptions", signed_in(400), endpoint=NOWHERE),
    Case("DELETE", "me/subscriptions/unknown", signed_in(204)),
    *(Case(method, "duels/{duel}/looking", signed_in(204)) for method in ("POST", "DELETE")),
    *(
        Case(method, "duels/{unanswered}/looking", (401, 404, 204, 404, 404, 401))
        for method in ("POST", "DELETE")
    ),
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
    get("healthz", everyone(200)),
    get("readyz", everyone(200)),
    get("metrics", staff(200)),
]


def console(model, subject, *, add=200, decision=None):
    """Rows are never edited or deleted, even by staff."""
    return [
        get(f"{model}/", admin()),
        get(f"{model}/add/", admin(add)),
        get(f"{model}/{subject}/", admin(302)),
        get(f"{model}/{subject}/change/", admin()),
        post(f"{model}/{subject}/change/", admin(403)),
        get(f"{model}/{subject}/history/", admin()),
        post(f"{model}/{subject}/delete/", admin(403), post="yes"),
        get(f"{model}/{subject}/decide/{decision or 'nothing'}/", admin(200 if decision else 404)),
    ]


ADMIN = [
    get("", admin()),
    get("login/", (200, 200, 200, 200, 302, 200)),
    post("logout/", everyone(302)),
    get("password_change/", everyone(302)),
    get("password_change/done/", everyone(302)),
    get("autocomplete/", admin(403)),
    get("jsi18n/", admin()),
    get("r/1/1/", admin(404)),
    get("duels/", admin()),
    get("nothing", admin(404)),
    *console("duels/duel", "{duel}", add=403, decision="void"),
    *console("duels/outage", "{outage}"),
    get("logbook/", admin()),
    *console("logbook/logentry", "{entry}", add=403),
    *console("outbox/webhook", "{webhook}", decision="remove"),
    *console("tournaments/chat", "{chat}", decision="remove"),
    *console("players/player", "{player}", decision="ban"),
    *console("tournaments/schedule", "{schedule}", decision="pause"),
    *console("tournaments/tournament", "{cup}", decision="cancel"),
    get("tournaments/tournament/{arena}/change/", admin()),
    get("tournaments/tournament/{open}/decide/roster/", admin()),
    *(get(f"tournaments/tournament/{{cup}}/export/{what}/", admin()) for what in ("json", "matches", "text")),
]
CASES = [
    case._replace(path=prefix + case.path)
    for prefix, cases in (("/api/v1/", API), ("/", PAGES), ("/admin/", ADMIN))
    for case in cases
]
