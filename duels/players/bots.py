"""The accounts that the server plays itself. They are made when first needed, with no way to sign in."""

from duels.players import names
from duels.players.models import Player
from ledger.locks import writing


def house() -> Player:
    return named([names.HOUSE])[0]


def crew(count: int) -> list[Player]:
    """Bots to fill a tournament with. The same ones serve every rehearsal."""
    return named(crew_names(count))


def crew_names(count: int) -> list[str]:
    return [f"{names.CREW}{number}" for number in range(1, count + 1)]


def named(wanted: list[str]) -> list[Player]:
    found = Player.objects.in_bulk(wanted, field_name="name_key")
    if missing := [name for name in wanted if name not in found]:
        made = [Player(is_bot=True) for _ in missing]
        for bot, name in zip(made, missing, strict=True):
            bot.set_name(name)
            bot.set_unusable_password()
        with writing():
            Player.objects.bulk_create(made, ignore_conflicts=True)
        found = Player.objects.in_bulk(wanted, field_name="name_key")
    return [found[name] for name in wanted]
