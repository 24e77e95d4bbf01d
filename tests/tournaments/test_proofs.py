"""A tournament's proof: honest ones pass, and each kind of forged decision is named."""

import gzip
import json

import pytest
from django.core.management import CommandError
from django.test import Client, override_settings

from duels.models import Seed
from duels.rules.settings import Rules
from ledger import store
from ledger.chain import Fault
from ledger.verify import verify
from tests.helpers import duelctl, eventually, refused
from tests.ledger import tampering
from tests.tournaments.evening import Evening, wait
from tests.tournaments.proofs import parsed, proof_of, prove, rehashed
from tests.tournaments.rules.hall import DOUBLE, KNOCKOUT, LEAGUE, SWISS
from tests.tournaments.test_arenas import Arena
from tournaments.proof import reading
from tournaments.services import entries, rulings

FIRST_STAGES = {
    "single": KNOCKOUT,
    "double": DOUBLE,
    "round robin": LEAGUE,
    "league": LEAGUE | {"round_seconds": 60},
    "swiss": SWISS | {"rounds": 2},
    "arena": {"format": "arena", "duration_seconds": 60},
}


def played(olga, clock, format):
    """Five players, drawn at random, of whom two go on to a final."""
    cup = Arena(olga, 5, FIRST_STAGES[format] | {"advance": 2}, KNOCKOUT, seeding="random")
    for first, second in [("p2", "p1"), ("p4", "p3")] * (format == "arena"):
        cup.offer(first)
        cup.answer(second)
    while cup.play_out()["status"] != "finished":
        wait(clock, 61)
    return cup


def swap(items):
    items[0], items[1] = items[1], items[0]


def forgeries(lines):
    """For each kind of decision, its event and a change to it."""
    own = [line for line in lines if line.get("stream") == lines[1]["stream"]]
    players = [line["data"]["player"] for line in own if line["type"] == "player_entered"]

    def other(*but):
        return next(player for player in players if player not in but)

    def where(type, **data):
        return [line for line in own if line["type"] == type and data.items() <= line["data"].items()]

    def seat_another(data):
        data["players"][0] = other(*data["players"])

    def score_more(data):
        data["scores"][0] += 10

    def make_winner(data):
        data["winner"] = other(data["winner"])

    made = [line for line in where("match_made", stage=1) if any(line["data"]["players"])]
    pairs = [line for line in made if all(line["data"]["players"])]
    yield "seed", where("draw_revealed")[0], lambda data: data.update(seed="00" * 32)
    yield "draw", where("stage_opened", stage=1)[0], lambda data: swap(data["seeds"])
    yield "pairing", pairs[-1], seat_another
    for bye in [line for line in made if line not in pairs][-1:]:
        yield "bye", bye, seat_another
    for filled in where("place_filled")[-1:]:
        yield "way on", filled, lambda data: data.update(player=other(data["player"]))
    yield "result", where("duel_recorded")[0], score_more
    yield "duel's hash", where("duel_reported")[0], lambda data: data.update(hash="0" * 64)
    yield "verdict", where("match_decided", decided_by="play")[0], make_winner
    yield "table", where("stage_closed")[0], lambda data: swap(data["table"])
    yield (
        "advancement",
        where("stage_opened", stage=2)[0],
        lambda d: d.update(seeds=[other(*d["seeds"]), d["seeds"][1]]),
    )
    yield "champion", where("tournament_finished")[0], lambda d: d.update(champion=other(d["champion"]))


@pytest.mark.slow
@pytest.mark.parametrize("format", FIRST_STAGES)
def test_each_forged_decision_is_caught_though_every_hash_matches(olga, clock, format):
    cup = played(olga, clock, format)
    honest = proof_of(cup.id)
    assert prove(rehashed(parsed(honest))).names[prove(honest).tournament.champion] == cup.get()["champion"]
    assert verify().faults == []
    for number in range(len(list(forgeries(parsed(honest))))):
        lines = parsed(honest)
        kind, line, forge = list(forgeries(lines))[number]
        original = store.read_records(cup.id)[line["version"] - 1]
        forge(line["data"])
        with pytest.raises(Fault) as caught:
            prove(rehashed(lines))
        # Who meets in an arena is known only from the duel, so that shows at the result.
        is_named_later = (format, kind) == ("arena", "pairing")
        assert caught.value.version == line["version"] or is_named_later, (kind, caught.value)

        tampering.edit(original, **line["data"])
        assert [fault.stream for fault in verify().faults][:1] == [cup.id], kind
        tampering.edit(original, **json.loads(original.data))


def test_a_forged_champion_is_named_by_ledger_verify_even_with_every_table_made_to_match(olga):
    cup = Evening(olga, 2)
    cup.play_out()
    finished = tampering.first_of(cup.id, "tournament_finished")
    tampering.edit(finished, champion=cup["p2"].player.pk)
    tampering.cover_up(cup.id)
    [fault] = verify().faults
    assert (fault.version, "the rules give TournamentFinished" in fault.problem) == (finished.version, True)


@pytest.fixture
def cup(olga):
    cup = Evening(olga, 3)
    cup.play_out()
    return cup


@pytest.fixture
def saved(cup, tmp_path):
    duelctl("tournament", "export", cup.id, "--output", tmp_path / "cup.jsonl")
    return tmp_path / "cup.jsonl"


def test_a_forged_or_missing_duel_is_caught(cup):
    lines = parsed(proof_of(cup.id))
    card = next(line for line in lines if line.get("type") == "card_dealt")
    with pytest.raises(Fault, match="its own ledger is missing"):
        prove(rehashed([line for line in lines if line.get("stream") != card["stream"]]))
    card["data"]["card"] = "AS" if card["data"]["card"] != "AS" else "AH"
    with pytest.raises(Fault, match=f"{card['stream']}, event {card['version']}: The ledger has CardDealt"):
        prove(rehashed(lines))


def test_a_duel_rewritten_within_the_rules_no_longer_has_its_recorded_hash(cup):
    lines = parsed(proof_of(cup.id))
    card = next(line for line in lines if line.get("type") == "card_dealt")
    card["at"] = "2020-01-01T00:00:00.000000Z"
    with pytest.raises(Fault, match="The ledger has DuelReported"):
        prove(rehashed(lines))


def test_the_route_and_the_command_give_the_same_file(cup, saved):
    response = Client().get(f"/api/v1{cup.path}/proof")
    assert response.headers["Content-Disposition"] == f'attachment; filename="{cup.id}.proof.jsonl"'
    assert b"".join(response.streaming_content) == saved.read_bytes()
    assert duelctl("tournament", "export", cup.id, "--format", "proof") == saved.read_text()
    cup.operator.get("/tournaments/nothing/proof", expect="not_found")


def test_it_holds_no_duel_that_is_not_over_and_no_unrevealed_seed(olga):
    cup = Evening(olga, 4, start=False)
    assert Seed.objects.get(duel=cup.id).secret not in proof_of(cup.id)
    assert prove(proof_of(cup.id)).tournament.status == "open"
    olga.post(f"{cup.path}/start")
    assert not Seed.objects.filter(duel=cup.id).exists()
    cup = Evening(olga, list(cup.players.values()))
    [over] = cup.win("p1")["duels"]
    cup["p2"].play(cup.duel_of("p2"))
    assert {line.get("stream") for line in parsed(proof_of(cup.id))} == {None, cup.id, over}
    assert prove(proof_of(cup.id)).duels == 1


def test_a_league_on_a_site_with_its_own_rules_passes(olga, clock):
    with override_settings(RULES=Rules(starting_points=7_000)):
        cup = Evening(olga, 2, LEAGUE | {"round_seconds": 60, "duels": 2})
    cup["p1"].play(cup.duel_of("p1"))
    wait(clock, 1_000)
    assert prove(proof_of(cup.id)).tournament.status == "finished"


def test_it_prints_the_result_and_every_decision(olga, tmp_path):
    cup, by = Evening(olga, 4), {"by": olga.player, "reason": "p2 had help"}
    match = cup.win("p2")
    rulings.extend_window(duel_id=cup.duel_of("p1"), seconds=60, **by)
    rulings.void_duel(duel_id=match["duels"][0], **by)
    rulings.rule(match_id=match["id"], winner=cup["p3"].player, **by)
    entries.disqualify(tournament_id=cup.id, player=cup["p2"].player, by=None, reason="Twice")
    cup.play_out()
    (file := tmp_path / "cup.jsonl").write_text(proof_of(cup.id))
    p1, p2, p3, op = (
        f"{api.name} (player {api.player.pk})" for api in (cup["p1"], cup["p2"], cup["p3"], olga)
    )
    text = duelctl("tournament", "verify", file)
    for expected in (
        f"Tournament {cup.id} is sound: Cup",
        f"Champion: {p1}",
        "was extended by 60 seconds.",
        f"Duel {match['duels'][0]} of match s1w1m2 was voided. By {op}: {p2} had help",
        f"Match s1w1m2 was given to {p3}.",
        f"{p2} was disqualified. By the command line or the server: Twice",
        "give the site's key with --key",
    ):
        assert expected in text
    data = duelctl("tournament", "verify", file, "--json")
    assert (data["ok"], data["champion"], data["signed"], len(data["decisions"])) == (True, "p1", False, 4)
    assert [line["player"] for line in data["standings"]] == [line["player"] for line in cup.all("standings")]


def test_an_arena_duel_that_was_voided_before_it_became_a_match_is_listed(olga, clock):
    arena = Arena(olga, 2, FIRST_STAGES["arena"])
    duel = arena.offer("p1")
    arena.play("p2")
    rulings.void_duel(duel_id=duel, by=None, reason="Shared a phone")
    wait(clock, 1_000)
    proved = prove(proof_of(arena.id))
    assert proved.tournament.status == "finished"
    assert [(made.what, made.reason) for made in proved.decisions] == [
        (f"Duel {duel} was voided.", "Shared a phone")
    ]


def test_a_name_in_the_file_cannot_write_to_the_terminal(saved):
    saved.write_text(saved.read_text().replace('"p1"', '"p1\\u001b[2J\\nChampion: eve"'))
    assert "Champion: p1?[2J?Champion: eve (player" in duelctl("tournament", "verify", saved)


SAVED_AS = {
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "by PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "with blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "without the last line end": lambda text: text.strip().encode(),
    "compressed": lambda text: gzip.compress(text.encode()),
}
SPOILED = {
    "it is empty": lambda content: b"",
    "cut short, in line": lambda content: content[: len(content) // 2],
    "cut short, in": lambda content: b"".join(content.splitlines(keepends=True)[:-1]),
    "line 3 is damaged": lambda content: content.replace(b'"version":2,', b'"version":"2",', 1),
    "goes on after its end": lambda content: content * 2,
    "not text in UTF-8": lambda content: content[:900] + b"\xff" + content[900:],
    "compression is damaged": lambda content: gzip.compress(content)[:-500],
    "takes a later release": lambda content: content.replace(b'"version":1,', b'"version":2,', 1),
    "first line is damaged": lambda content: content.replace(b'"message":"{', b'"message":"[', 1),
    "first line is not a proof's": lambda content: b"[" * 100_000,
    "an error from the server": lambda content: b'{"code":"not_found","detail":"There is no tournament."}',
    "does not begin with the tournament's": lambda content: b"".join(
        content.splitlines(True)[:: len(content.splitlines()) - 1]
    ),
    "event 4: The hash does not match": lambda content: content.replace(b'"by":', b'"by":9', 2).replace(
        b'"by":9', b'"by":', 1
    ),
}


def test_it_is_read_however_it_was_saved(saved):
    text = saved.read_text()
    for how, save in SAVED_AS.items():
        saved.write_bytes(save(text))
        assert duelctl("tournament", "verify", saved, "--json")["champion"] == "p1", how


def test_a_spoiled_file_gets_a_clear_message(saved):
    content = saved.read_bytes()
    for message, spoil in SPOILED.items():
        saved.write_bytes(spoil(content))
        with pytest.raises(CommandError, match=message):
            duelctl("tournament", "verify", saved)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINE", "MAX_TOURNAMENT_BYTES", "MAX_DUEL_BYTES"])
def test_an_oversized_file_is_refused_even_if_it_is_compressed(saved, monkeypatch, limit):
    monkeypatch.setattr(
        reading, limit, {"MAX_BYTES": saved.stat().st_size - 1, "MAX_LINE": 300}.get(limit, 2_000)
    )
    with refused("too_large", "over the limit"), reading.opened(saved) as file:
        list(file.streams())
    saved.write_bytes(gzip.compress(saved.read_bytes()))
    with pytest.raises(CommandError, match="too large for a proof"):
        duelctl("tournament", "verify", saved)


def test_the_page_offers_the_file_once_the_tournament_is_finished(olga):
    cup = Evening(olga, 2)
    link = f'href="/api/v1{cup.path}/proof"'
    assert link not in Client().get(cup.path).text
    cup.play_out()
    assert link in (page := Client().get(cup.path).text)
    assert f"The champion, p1, is player {cup['p1'].player.pk}." in page


@pytest.mark.server
def test_a_real_server_streams_it_and_no_database_is_needed_to_verify_it(site):
    site.serve()
    [olga], players = site.players("olga", staff=True), site.players("p1", "p2")
    id = olga.post("/tournaments", {"name": "Cup", "stages": [KNOCKOUT]}, expect=201)["id"]
    for player in players:
        player.post(f"/tournaments/{id}/enter")
    olga.post(f"/tournaments/{id}/start")
    [duel] = eventually(lambda: olga.all(f"/tournaments/{id}/matches")[0]["duels"])
    players[0].play(duel)
    players[1].leave(duel)
    eventually(lambda: olga.get(f"/tournaments/{id}")["champion"])
    url = f"{site.url}/api/v1/tournaments/{id}/proof"
    assert site.http.head(url).status_code == 200
    answer = site.http.get(url)
    assert answer.headers["Transfer-Encoding"] == "chunked"
    (site.folder / "cup.jsonl").write_bytes(answer.content)
    (site.folder / "site.json").write_bytes(site.http.get(f"{site.url}/api/v1/site").content)
    site.kill()
    empty = site.folder / "empty"
    done = site.run(
        "tournament", "verify", "cup.jsonl", "--key", "site.json", DUELS_DATA_DIR=str(empty), DATABASE_URL=""
    )
    assert (done.returncode, "Champion: p1" in done.stdout) == (0, True), done.stderr
    assert not (empty / "duels.sqlite3").exists()
