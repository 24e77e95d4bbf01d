"""Names that are not to be had: the site's own, those that operators reserve, and those taken away."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from duels.players import looks, names
from duels.players.models import ReservedName
from duels.players.queries import among
from duels.rules.refusals import Refusal

BUILT_IN = (
    names.HOUSE,
    *("admin", "administrator", "moderator", "mod", "operator", "organiser", "organizer"),
    *("official", "referee", "root", "staff", "support", "system"),
    *("amministratore", "arbitro", "moderatore", "operatore", "organizzatore"),
)


class Reserved(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("name_taken", detail)


def is_built_in(name: str) -> bool:
    return any(looks.are_alike(name, own) for own in BUILT_IN)


def find(name: str) -> ReservedName | None:
    """The one that it is, or looks like."""
    return ReservedName.objects.filter(digest=looks.digest(name)).first()


def in_order() -> QuerySet[ReservedName]:
    return ReservedName.objects.order_by("id")


def taken_away(usernames: Iterable[str]) -> set[str]:
    """Those of them that are, or look like, a name that was taken away."""
    digests = {name: looks.digest(name) for name in usernames}
    rows = ReservedName.objects.filter(name="", digest__in=among(digests.values()))
    found = set(rows.values_list("digest", flat=True))
    return {name for name, digest in digests.items() if digest in found}


def refuse_any(username: str) -> None:
    """For a sign-up. It does not tell a stranger which kind of name this is."""
    if is_built_in(username) or find(username):
        raise Reserved(f"The name {username!r} is reserved, or looks like one that is. Choose another.")


def refuse_taken_away(usernames: Sequence[str]) -> None:
    """For operators, who may give out the other kinds."""
    if barred := taken_away(usernames):
        first = next(name for name in usernames if name in barred)
        raise Reserved(
            f"The name {first!r} was taken away for abuse, or looks like one that was. "
            "Choose another, or have an operator release it."
        )


def keep(usernames: Iterable[str]) -> None:
    rows = [ReservedName(digest=looks.digest(name), name=name) for name in usernames]
    ReservedName.objects.bulk_create(rows, ignore_conflicts=True)


def take_away(name: str) -> None:
    ReservedName.objects.update_or_create(digest=looks.digest(name), defaults={"name": ""})
