"""A small site's life, played through the real services, in which every type of event happens."""

from datetime import timedelta

from django.test import override_settings
from django.utils import timezone

from duels import selectors as duels
from duels.players import accounts, bots, provider, tokens
from duels.rules.game import Move
from duels.rules.settings import Rules
from duels.services import bots as bot_turns
from duels.services import credentials, games, players, reserved_names, tables
from duels.services.signing import replace_key
from ledger.models import Event, Restore
from tests.api import Api
from tests.duels.cheats import a_suspicion
from tests.duels.quick import beat
from tests.outbox.receivers import Device
from tests.server import PASSWORD
from tests.tournaments.evening import Evening, freeze, wait, work
from tournaments.imports import rosters
from tournaments.services import (
    chats,
    entries,
    imports,
    moderation,
    roles,
    rulings,
    schedules,
    seats,
    setup,
    webhooks,
)

MAX_DUELS = 500  # a pair, and an ace for the dealer, each come in far fewer
SHORT = {"rules": {"hands": 1}}


class History:
    def __init__(self, clock):
        self.clock = clock
        self.olga = Api.of("olga", staff=True)
        self.people = [Api.of(name) for name in ("ada", "bob", "Zoë", "dan")]
        self.ada, self.bob, self.zoe, self.dan = self.people
        self.by = {"by": self.olga.player, "reason": "As agreed at the café."}

    def play(self):
        """Returns what a test needs to carry on."""
        accounts.reset_password(player=self.ada.player, password=PASSWORD)
        work()
        self.rare_cards()
        self.tables()
        self.entries()
        self.overruled_final()
        self.new_qualifier()
        self.absence()
        self.renewed_window()
        self.outages()
        self.arena()
        self.seasons()
        self.messages()
        self.identities()
        self.receipts()
        self.refund()
        self.suspicions()
        self.marked_bots()
        return self.unfinished() | {
            "now": timezone.now().isoformat(),
            "password": {"username": "ada", "password": PASSWORD},
            "tokens": {api.name: tokens.issue(api.player) for api in (self.olga, *self.people)},
        }

    def cup(self, players, *stages, **fields):
        return Evening(self.olga, players, *stages, **SHORT | fields)

    def later(self, minutes):
        return (timezone.now() + timedelta(minutes=minutes)).isoformat()

    def rare_cards(self):
        wanted = {"play_split", "insurance_settled"}
        for _ in range(MAX_DUELS):
            if wanted <= set(Event.objects.values_list("type", flat=True)):
                return
            duel, player = self.ada.open(against=self.bob), self.ada.player
            game = games.start(duel_id=duel, player=player)
            while game.legal:
                action = next(a for a in ("split", "insure", "stand", "deal") if a in game.legal)
                move = Move(action, (10, 10, 10) if action == "deal" else None)
                game = games.act(duel_id=duel, player=player, move=move)
            self.bob.leave(duel)

    def tables(self):
        ada, bob = self.ada, self.bob
        declined = tables.open_table(player=ada.player, opponent=bob.player).id
        tables.decline(duel_id=declined, player=bob.player)
        tables.cancel(duel_id=declined, player=ada.player)
        tables.open_table(player=ada.player, opponent=bob.player)  # left to lapse
        duel = ada.open(against=bob)
        rulings.extend_window(duel_id=duel, seconds=60, **self.by)
        ada.start(duel)
        games.close_window(duel_id=duel, player=ada.player)
        ada.start(duel)
        rulings.extend_window(duel_id=duel, seconds=60, **self.by)
        credentials.make_link(player=ada.player, **self.by)
        wait(self.clock, 1_000)
        wait(self.clock, 90_000)
        against_house = tables.open_table(player=ada.player, opponent=bots.house()).id
        ada.leave(against_house)
        bot_turns.take_turns(paced=False)
        gone = Api.of("gone")
        duel = gone.open(against=bob)
        gone.leave(duel)
        bob.leave(duel)
        moderation.erase(player=gone.player, by=self.olga.player)

    def entries(self):
        cup = self.cup(self.people, start=False, starts_at=self.later(30), check_in_minutes=10)
        on = {"tournament_id": cup.id, **self.by}
        setup.edit(fields={"name": "Coppa d'inverno ♠"}, **on)
        entries.reseed(players=[self.bob.player], **on)
        sheet = rosters.read(b"Name\nAnn Lee", "sheet.csv")
        imports.import_roster(tournament_id=cup.id, rows=sheet, source="sheet.csv", create=True, by=None)
        for api in self.people[:3]:
            entries.check_in(tournament_id=cup.id, player=api.player, by=self.olga.player)
        self.clock.shift(3_600)  # the worker is late, and meanwhile an outage is declared across the start
        rulings.declare_outage(since=timezone.now() - timedelta(hours=1), until=timezone.now(), **self.by)
        work()
        freeze(self.clock, 100)
        wait(self.clock, 601)
        rulings.pause(**on)
        rulings.resume(**on)
        entries.withdraw(player=self.bob.player, **on)
        entries.reinstate(player=self.bob.player, **on)
        entries.withdraw(player=self.zoe.player, **on)
        rulings.cancel(**on)
        cup = self.cup(self.people[:2])
        self.ada.start(duel := cup.duel_of("ada"))
        entries.disqualify(tournament_id=cup.id, player=self.bob.player, **self.by)
        self.ada.act(duel, "leave")
        self.bob.leave(duel)

    def overruled_final(self):
        cup = self.cup(self.people[:2], {"format": "double_elimination"})
        first = cup.win("ada")
        cup.win("bob")
        cup.win("bob")
        rulings.void_duel(duel_id=first["duels"][0], cascade=True, **self.by)
        work()
        rulings.rule(match_id=first["id"], winner=self.ada.player, **self.by)
        work()
        cup.play_out()

    def new_qualifier(self):
        stages = {"format": "round_robin", "advance": 2}, {"format": "single_elimination"}
        cup = self.cup(self.people[:3], *stages)
        first = cup.win("bob")
        cup.play_out()
        rulings.rule(match_id=first["id"], winner=self.zoe.player, cascade=True, **self.by)
        work()
        cup.play_out()

    def absence(self):
        cup = self.cup(self.people[:2], {"format": "round_robin", "legs": 2})
        for _ in range(2):
            self.ada.leave(duel := cup.duel_of("ada"))
            wait(self.clock, 601)
        rulings.void_duel(duel_id=duel, **self.by)
        work()
        cup.play_out()

    def renewed_window(self):
        cups = [self.cup([self.ada, other]) for other in (self.bob, self.dan)]
        self.ada.start(cups[0].duel_of("ada"))
        wait(self.clock, 601)
        for cup in cups:
            rulings.cancel(tournament_id=cup.id, **self.by)

    def outages(self):
        cup, since = self.cup(self.people, {"format": "swiss", "rounds": 2}, seeding="rating"), timezone.now()
        freeze(self.clock, 30)
        rulings.declare_outage(since=since, until=timezone.now(), **self.by)
        cup.play_out()

    def arena(self):
        conditions = {"max_players": 2, "waiting_list": True, "entry_code": "green felt"}
        stage = {"format": "arena", "duration_seconds": 60}
        cup = self.cup(self.people[:3], stage, start=False, **conditions)
        entries.withdraw(tournament_id=cup.id, player=self.zoe.player, **self.by)
        entries.enter(tournament_id=cup.id, players=[self.dan.player], by=self.olga.player)
        entries.withdraw(tournament_id=cup.id, player=self.bob.player, **self.by)
        setup.start(tournament_id=cup.id, by=self.olga.player)
        for api in (self.ada, self.dan, self.dan, self.ada):
            answered, _ = seats.play(tournament_id=cup.id, player=api.player)
            api.leave(answered.id)
        work()
        rulings.void_duel(duel_id=answered.id, **self.by)
        self.ada.leave(seats.play(tournament_id=cup.id, player=self.ada.player)[0].id)  # left unanswered
        freeze(self.clock, 100)
        wait(self.clock, 1_000)

    def marked_bots(self):
        hal, kit = Api.of("hal", bot=True), Api.of("kit", bot=True)
        duel = hal.post("/duels/quick")["id"]
        kit.post("/duels/quick")
        hal.play(duel)
        kit.give_up(duel)

    def seasons(self):
        stage = {"format": "round_robin", "groups": 2, "grouping": "tiers", "round_seconds": 1_800}
        timetable = {"name": "Hourly", "cron": "0 * * * *", "opens_minutes": 60, "carry_over": True}
        schedule = schedules.add(
            fields=timetable | {"promote": 1, "tournament": {"stages": [stage], **SHORT}}
        )
        work()
        cup = Evening.of(self.olga, schedule.slots.get().tournament, self.people)
        with override_settings(RULES=Rules(max_bet=1_000)):
            wait(self.clock, (schedule.slots.get().starts_at - timezone.now()).total_seconds())
        cup.play_out()
        schedules.set_paused(schedule_id=schedule.id, paused=True)
        rulings.cancel(tournament_id=schedule.slots.latest("starts_at").tournament, **self.by)

    def messages(self):
        """No worker runs for the outbox, so nothing is sent."""
        with override_settings(WEBHOOKS_PRIVATE=True, SENDS_MAIL=True), Device() as phone:
            self.ada.post("/me/subscriptions", phone.subscription)
            self.ada.post("/me/email", {"email": "ada@example.org", "password": PASSWORD})
            hook = webhooks.add(url=phone.url, **self.by)
            chat = chats.add(url=phone.url.replace("http", "json"), **self.by)
        webhooks.queue_test(webhook_id=hook.id, **self.by)
        chats.queue_test(chat_id=chat.id, by=self.olga.player)

    def identities(self):
        player, _ = players.add_known_as(username="nina", external_id="auth0|123", by=self.olga.player)
        reserved_names.reserve(usernames=["treasurer"], **self.by)
        players.rename(player=Api.of("rude").player, username="polite", take_away=True, **self.by)
        roles.set_role(player=player, role="organiser", **self.by)
        tokens.issue(player, name="A bot", scope="play", expires_at=timezone.now() + timedelta(days=9))
        with override_settings(OIDC={"issuer": "https://id.example.org"}):
            provider.link(player=player, subject="123")

    def receipts(self):
        self.ada.get("/site")
        replace_key(**self.by)
        Restore.objects.create(
            backup_taken_at=timezone.now() - timedelta(hours=1), restored_at=timezone.now()
        )

    def refund(self):
        cheat = Api.of("mallory")
        beat(cheat, self.dan)
        moderation.ban(player=cheat.player, refund=True, **self.by)

    def suspicions(self):
        self.dan.post(f"/duels/{self.ada.beat(self.bob)}/report", {"text": "Bob left at once."})
        self.olga.post(f"/suspicions/{a_suspicion(self.ada, self.bob)}/dismiss")

    def unfinished(self):
        timetable = {"name": "Daily", "cron": "0 12 * * *", "timezone": "Europe/Rome", "opens_minutes": 1_440}
        schedules.add(fields=timetable | {"tournament": {"stages": [{"format": "swiss"}]}})
        cup = self.cup(self.people, name="Unfinished Cup")
        cup.win("ada")
        self.bob.start(cup.duel_of("bob"))
        duel = self.ada.open(against=self.bob)
        self.ada.play(duel)
        self.bob.start(duel)
        self.bob.act(duel, "deal", bets=[10, 0, 0])
        assert not duels.state(duel).is_over
        return {"duel": duel, "tournament": cup.id}
