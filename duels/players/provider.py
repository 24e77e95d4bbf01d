"""Accounts that sign in at an OpenID Connect provider. Only its subject leads to one: no name or address."""

from django.conf import settings
from django.db import IntegrityError

from duels.players import accounts, limits, newcomers
from duels.players.models import Player, ProviderLogin
from duels.rules.refusals import Refusal
from ledger.locks import writing


def player_of(subject: str) -> Player | None:
    found = ProviderLogin.objects.filter(issuer=settings.OIDC["issuer"], subject=subject)
    return next((login.player for login in found.select_related("player")), None)


def is_linked(player: Player) -> bool:
    return ProviderLogin.objects.filter(player=player, issuer=settings.OIDC.get("issuer", "")).exists()


def sign_up(*, subject: str, username: str, address: str = "") -> Player:
    if not settings.OIDC["is_signup_open"]:
        raise Refusal("forbidden", "Sign-up is closed on this server. Ask an operator for an account.")
    accounts.check_valid(username)
    newcomers.check(username)  # first, since the next would tell a stranger that a name was taken away
    accounts.check_free([username])
    limits.spend(limits.SIGN_UPS, address)
    with newcomers.claiming(username):
        [player] = accounts.create_players(usernames=[username])
        link(player=player, subject=subject)
    return player


def link(*, player: Player, subject: str) -> None:
    """For someone who has just proved both to be theirs. It replaces any earlier login of that account."""
    try:
        with writing():
            ProviderLogin(player=player, issuer=settings.OIDC["issuer"], subject=subject).save()
    except IntegrityError:
        raise Refusal("wrong_status", "That login belongs to another account here.") from None


def unlink(*, player: Player) -> None:
    """Only with a password, or nothing would be left to sign in with."""
    if player.has_usable_password():
        with writing():
            ProviderLogin.objects.filter(player=player).delete()
