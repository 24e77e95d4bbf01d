from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from duels.logbook import references
        from ledger import kinds
        from tournaments.projections import TOURNAMENTS
        from tournaments.selectors import referents

        kinds.register(TOURNAMENTS)
        references.register("tournament", referents.TOURNAMENT)
        references.register("schedule", referents.SCHEDULE)
