"""Operators reserving names, and releasing those or the ones that were taken away."""

from collections.abc import Sequence

from duels.players import looks, names, reserved
from duels.players.models import Player
from duels.rules.refusals import Invalid, Refusal
from duels.services.operations import operation

RESERVE, RELEASE = "Reserve names", "Release a name"
MOST_AT_ONCE = 200


def reserve(*, usernames: Sequence[str], by: Player | None, reason: str = "") -> None:
    """Those that are covered already are left as they are."""
    with operation(RESERVE, by, reason) as op:
        if len(usernames) > MOST_AT_ONCE:
            raise Invalid({"usernames": f"Give at most {MOST_AT_ONCE} names at a time."})
        new: dict[str, str] = {}
        for name in usernames:
            _require_valid(name, field="usernames")
            if not reserved.is_built_in(name) and not reserved.find(name):
                new.setdefault(looks.key(name), names.tidy(name))
        op.say(*(f"Nobody can sign up as {name} or as anything that looks like it." for name in new.values()))
        op.write(lambda: reserved.keep(new.values()))


def release(*, username: str, by: Player | None, reason: str = "") -> None:
    with operation(RELEASE, by, reason) as op:
        _require_valid(username, field="username")
        if not (found := reserved.find(username)):
            if reserved.is_built_in(username):
                raise Refusal("forbidden", f"The name {username!r} is the site's own, and stays reserved.")
            raise Refusal("not_found", f"The name {username!r} is neither on the list nor taken away.")
        op.say(f"{found} is released, with all that look like it.")
        op.write(found.delete)


def _require_valid(name: str, *, field: str) -> None:
    if problem := names.problem(name):
        raise Invalid({field: f"{name[:40]!r} could be nobody's name. {problem}"})
