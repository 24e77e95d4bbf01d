from django.apps import AppConfig


class DuelsConfig(AppConfig):
    name = "duels"

    def ready(self) -> None:
        from duels.logbook import references, referents
        from duels.projections import DUELS
        from ledger import kinds

        kinds.register(DUELS)
        references.register("player", referents.PLAYER)
        references.register("duel", referents.DUEL)
