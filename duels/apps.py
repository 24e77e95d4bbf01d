from django.apps import AppConfig


class DuelsConfig(AppConfig):
    name = "duels"

    def ready(self) -> None:
        from duels.projections import DUELS
        from ledger import kinds

        kinds.register(DUELS)
