from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from ledger import kinds
        from tournaments.projections import TOURNAMENTS

        kinds.register(TOURNAMENTS)
