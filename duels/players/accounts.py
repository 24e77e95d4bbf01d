"""Making accounts, finding them, and their passwords."""

import secrets
from collections.abc import Iterable, Sequence

from django.conf import settings
from django.contrib.auth import authenticate, password_validation
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection

from duels.players import bots, contacts, limits, links, lockout, names, newcomers, reserved, tokens
from duels.players.models import Identity, Origin, Player, ProviderLogin
from duels.players.queries import among
from duels.players.usernames import Usernames
from duels.rules.refusals import Invalid, Refusal
from ledger import changes, sql
from ledger.locks import writing


def sign_up(*, username: str, password: str, address: str = "", bot: bool = False) -> Player:
    if not settings.SIGNUP_OPEN:
        raise Refusal("forbidden", "Sign-up is closed on this server. Ask an operator for an account.")
    player = _new_player(username, bot)
    _validate_password(player, password, field="password")
    limits.spend(limits.SIGN_UPS, address)  # only now: a weak password costs nothing to refuse
    player.set_password(password)
    with newcomers.claiming(username):
        _save(player)
    return player


def create_players(*, usernames: Sequence[str], staff: bool = False, bot: bool = False) -> list[Player]:
    """All of them or none, without passwords: each sets their own through `password_link`."""
    players = [_new_player(username, bot) for username in usernames]
    reserved.refuse_taken_away(usernames)
    for player in players:
        player.is_staff = staff
        # As `set_unusable_password` does, but that asks the system for each character in turn.
        player.password = UNUSABLE_PASSWORD_PREFIX + secrets.token_hex(20)
    try:
        with writing():
            Player.objects.bulk_create(players)
            if not connection.features.can_return_rows_from_bulk_insert:  # SQLite before 3.35
                made = Player.objects.filter(name_key__in=among(player.name_key for player in players))
                ids = dict(made.values_list("name_key", "id"))
                for player in players:
                    player.pk = ids[player.name_key]
            return players
    except IntegrityError:
        check_free(usernames)  # which says whose name it was
        raise


def sign_in(*, username: str, password: str, address: str = "") -> Player:
    player = authenticate(username=username, password=password, address=address)
    if not isinstance(player, Player):
        raise Refusal("unauthenticated", "Wrong username or password.")
    return player


def change_password(
    *, player: Player, old: str, new: str, address: str = "", keep_token: str | None = None
) -> None:
    """Other sessions end by themselves, because Django signs them with the password's hash."""
    lockout.require_password(player, old, address, field="old")
    _set_password(player, new, field="new")
    with writing():
        player.save(update_fields=["password"])
        tokens.revoke_all(player, but=keep_token)


def reset_password(*, player: Player, password: str) -> None:
    """A first password keeps the token that came with the account. A replaced one ends them all."""
    had_password = player.has_usable_password()
    _set_password(player, password, field="password")
    with writing():
        player.save(update_fields=["password"])
        lockout.lift(player.username)
        if had_password:
            tokens.revoke_all(player)


def password_link(player: Player) -> str:
    """A new link, which ends the earlier ones. Operators use `services.players`, which checks and logs."""
    require_person(player)
    return links.url(*links.make([player], key=secrets.token_hex(16)))


def check_valid(username: str) -> None:
    if problem := names.problem(username):
        raise Invalid({"username": f"{username[:40]!r} will not do. {problem}"})
    if names.key(username) == names.HOUSE:
        raise _taken(username)


def check_free(usernames: Sequence[str], *, but: Player | None = None) -> None:
    """Refuses the first name that could not be given to a new account, or to `but`."""
    for username in usernames:
        check_valid(username)
    keys = list(map(names.key, usernames))
    others = Player.objects.exclude(pk=but.pk) if but else Player.objects.all()
    taken = set(others.filter(name_key__in=among(keys)).values_list("name_key", flat=True))
    for username, key in zip(usernames, keys, strict=True):
        if key in taken:
            raise _taken(username)
        taken.add(key)
    reserved.refuse_taken_away(usernames)


def rename(*, player: Player, username: str) -> None:
    require_not_erased(player)
    require_person(player)
    check_free([username], but=player)
    player.set_name(username)
    _save(player)
    changes.announce([changes.EVERYTHING])  # a name can be shown anywhere


def set_active(*, player: Player, active: bool) -> None:
    """An inactive player cannot sign in, and their tokens and sessions are refused."""
    if active:
        require_not_erased(player)
    player.is_active = active
    with writing():
        player.save(update_fields=["is_active"])


def erase(*, player: Player) -> None:
    """Only the id is kept, for the ledger."""
    require_person(player)
    player.set_name(f"{names.ERASED}{player.pk}")
    player.set_unusable_password()
    player.is_active = player.is_staff = player.is_organiser = False
    player.last_login = None
    with writing():
        player.save()
        tokens.revoke_all(player)
        for model in (Origin, Identity, ProviderLogin):
            model.objects.filter(player=player).delete()
        contacts.erase(player)
        changes.announce([changes.EVERYTHING])


def require_person(player: Player) -> None:
    if player.is_bot:
        raise Refusal("forbidden", f"{player} is one of the server's own bots. It can only be banned.")


def require_not_erased(player: Player) -> None:
    if player.is_erased:
        raise Refusal("wrong_status", "This account was erased, which cannot be undone.")


def find(username: str, *, field: str | None = None) -> Player:
    """A missing player is not found, or makes a request invalid if one of its `field`s named them."""
    if (key := names.key(username)) in names.LEVELS:
        return bots.named([key])[0]
    try:
        return Player.objects.get_by_natural_key(username)
    except Player.DoesNotExist:
        detail = f"There is no player named {username!r}. Check the spelling."
        raise Invalid({field: detail}) if field else Refusal("not_found", detail) from None


def usernames(ids: Iterable[int | None]) -> Usernames:
    wanted = list({id for id in ids if id is not None})
    rows = sql.select_among("SELECT id, username, is_marked_bot FROM players_player WHERE id {0}", wanted)
    return Usernames({id: name for id, name, _ in rows}, {id for id, _, is_marked in rows if is_marked})


def _new_player(username: str, bot: bool) -> Player:
    check_valid(username)
    player = Player(is_marked_bot=bot)
    player.set_name(username)
    return player


def _set_password(player: Player, password: str, *, field: str) -> None:
    _validate_password(player, password, field=field)
    player.set_password(password)


def _validate_password(player: Player, password: str, *, field: str) -> None:
    try:
        password_validation.validate_password(password, player)
    except ValidationError as error:
        raise Invalid({field: " ".join(error.messages)}) from None


def _save(player: Player) -> None:
    try:
        with writing():
            player.save()
    except IntegrityError:
        raise _taken(player.username) from None


def _taken(username: str) -> Refusal:
    return Refusal("name_taken", f"The name {username!r} is taken. Choose another.")
