from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from duels.logbook import references
        from duels.projections import tournament_duel_ended
        from ledger import kinds
        from tournaments.projections import TOURNAMENTS
        from tournaments.selectors import referents
        from tournaments.storage import ended

        kinds.register(TOURNAMENTS)
        tournament_duel_ended.connect(ended.mark)
        references.register("tournament", referents.TOURNAMENT)
        references.register("schedule", referents.SCHEDULE)
        references.register("webhook", referents.WEBHOOK)
        references.register("chat", referents.CHAT)
