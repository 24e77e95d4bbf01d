"""The site's key, its receipts, and what they show."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from ledger import store
from ledger.models import Restore, SigningKey
from tests.helpers import duelctl
from tests.ledger import tampering
from tests.server import Site
from tests.tournaments.evening import Evening
from tests.tournaments.proofs import parsed, proof_of, rehashed
from tests.tournaments.test_arenas import Arena

DOC = Path(__file__).parents[2] / "docs/receipts.md"


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    return save


def test_until_a_duel_is_over_its_receipt_tells_nothing_of_it(ada, bob, anyone):
    duel = ada.open(against=bob)
    before = anyone.get(f"/duels/{duel}/receipt")
    ada.play(duel)
    assert anyone.get(f"/duels/{duel}/receipt") == before
    bob.leave(duel)
    first, *_, last = store.read_records(duel)
    for receipt, record in ((before, first), (anyone.get(f"/duels/{duel}/receipt"), last)):
        assert (
            receipt["message"] == f'{{"hash":"{record.hash}","stream":"{duel}","version":{record.version}}}'
        )


def test_an_unanswered_arena_duel_has_no_receipt_for_others(olga, anyone):
    arena = Arena(olga, 2, {"format": "arena", "duration_seconds": 600})
    duel = arena.offer("p1")
    arena["p1"].get(f"/duels/{duel}/receipt")
    anyone.get(f"/duels/{duel}/receipt", expect="not_found")
    anyone.get(f"/tournaments/{duel}/receipt", expect="not_found")
    assert duel not in proof_of(arena.id)


def test_the_docs_check_with_openssl_passes_a_real_receipt_and_no_other(ada, save, tmp_path):
    [script] = [
        block for block in re.findall(r"```sh\n(.*?)```", DOC.read_text(), re.S) if "openssl" in block
    ]
    receipt = ada.get(f"/duels/{ada.open()}/receipt")

    def check(receipt):
        save("receipt.json", json.dumps(receipt, separators=(",", ":")))
        save("site.json", json.dumps(ada.get("/site"), separators=(",", ":")))
        return subprocess.run(
            ["bash", "-e", "-c", script], cwd=tmp_path, capture_output=True, text=True
        ).stdout

    assert check(receipt) == "Signature Verified Successfully\n"
    assert "Failure" in check(receipt | {"message": receipt["message"].replace('"version":1', '"version":2')})


def test_a_kept_receipt_shows_a_rewrite_that_obeys_the_rules(olga, save):
    cup = Evening(olga, 2)
    [duel] = cup.win("p1")["duels"]
    key = ("--key", save("site.pem", duelctl("key", "show")))
    kept = [
        save(f"{n}.json", olga.get(f"{path}/receipt")) for n, path in enumerate((cup.path, f"/duels/{duel}"))
    ]
    receipts = [part for file in kept for part in ("--receipt", file)]
    text = duelctl("tournament", "verify", save("cup.jsonl", proof_of(cup.id)), *key, *receipts)
    assert text.count("It agrees with the signed receipt") == 2
    assert "A signature covers players' ids, never their names." in text

    earlier = save("earlier.jsonl", proof_of(cup.id))
    tampering.edit(tampering.first_of(cup.id, "player_entered"), by=None)
    rewritten = save("cup.jsonl", proof_of(cup.id))
    assert duelctl("tournament", "verify", rewritten, *key, "--json")["signed"]
    for evidence in (receipts, ["--receipt", earlier]):
        with pytest.raises(CommandError, match="history up to here was rewritten"):
            duelctl("tournament", "verify", rewritten, *key, *evidence)


def test_a_forger_without_the_key_cannot_sign(olga, save):
    lines = parsed(proof_of(Evening(olga, 2).id))
    lines[1]["data"]["definition"]["name"] = "World Cup"
    file = save("cup.jsonl", rehashed(lines))
    assert not duelctl("tournament", "verify", file, "--json")["signed"]
    with pytest.raises(CommandError, match="not signed with that key"):
        duelctl("tournament", "verify", file, "--key", save("site.json", olga.get("/site")))


def test_a_file_cut_back_to_an_earlier_day_fails_its_own_receipt(olga, save):
    cup = Evening(olga, 2, start=False)
    earlier = proof_of(cup.id).splitlines(keepends=True)
    olga.post(f"{cup.path}/start")
    header = proof_of(cup.id).splitlines(keepends=True)[0]
    with pytest.raises(CommandError, match="own receipt is not for this event"):
        duelctl("tournament", "verify", save("cup.jsonl", "".join([header, *earlier[1:]])))


def test_a_duels_ledger_is_held_against_its_receipts(ada, bob, save):
    duel = ada.open(against=bob)
    early = save("early.json", ada.get(f"/duels/{duel}/receipt"))
    ada.play(duel)
    bob.leave(duel)
    checking = ("duel", "verify", save("duel.json", ada.get(f"/duels/{duel}/ledger")))
    key = ("--key", save("site.json", ada.get("/site")))
    assert "agrees with the signed receipt for event 1 " in duelctl(*checking, *key, "--receipt", early)
    for options, message in [
        (key, "Give its receipt too"),
        (("--receipt", early), "give the site's key too"),
        (("--key", early, "--receipt", early), "neither a key nor"),
        ((*key, "--receipt", key[1]), "is not a saved receipt"),
        ((*key, "--receipt", save("other.json", ada.get(f"/duels/{ada.open()}/receipt"))), "another ledger"),
    ]:
        with pytest.raises(CommandError, match=message):
            duelctl(*checking, *options)


def test_a_replaced_key_signs_no_more_but_its_receipts_still_hold(olga, save):
    cup, old = Evening(olga, 2), olga.get("/site")["public_key"]
    kept = save("kept.json", olga.get(f"{cup.path}/receipt"))
    new = duelctl("key", "replace", "--json")["public_key"]
    assert olga.get("/site") == {"public_key": new, "former_keys": [old], "restores": []}
    assert SigningKey.objects.get(public=old).secret == ""
    assert duelctl("log", "Replace the signing key", "--json")
    checking = ("tournament", "verify", save("cup.jsonl", proof_of(cup.id)))
    text = duelctl(*checking, "--key", save("site.json", olga.get("/site")), "--receipt", kept)
    assert "It agrees" in text
    assert re.findall(r"Warning: (\S+) was signed with a key that the site has replaced", text) == [
        "kept.json"
    ]
    with pytest.raises(CommandError, match=r"cup\.jsonl was not signed with that key.*replaced its key"):
        duelctl(*checking, "--key", save("old.pem", old))


def test_a_restore_is_told_in_the_lobby_for_two_weeks_and_in_proofs_for_ever(olga, clock, save):
    cup, taken_at = Evening(olga, 2), timezone.now()
    clock.shift(60)
    Restore.objects.create(backup_taken_at=taken_at, restored_at=timezone.now())
    assert "restored from a backup" in Client().get("/").text
    clock.shift(15 * 86_400)
    assert "restored from a backup" not in Client().get("/").text
    assert "restored from a backup" in duelctl("tournament", "verify", save("cup.jsonl", proof_of(cup.id)))


@pytest.mark.server
def test_a_restored_site_has_the_same_key_and_draw_and_says_that_it_was_restored(site, tmp_path):
    site.players("ada", "bob")
    (tmp_path / "cup.json").write_text('{"name": "Cup", "stages": [{"format": "swiss"}]}')
    id = site.duelctl("tournament", "create", "cup.json")["id"]
    site.duelctl("tournament", "enter", id, "ada", "bob")
    key = site.duelctl("key", "show")["public_key"]
    site.duelctl("backup", tmp_path / "all.jsonl.gz")
    with Site(tmp_path / "again") as again:
        taken_at = again.duelctl("restore", tmp_path / "all.jsonl.gz")["taken_at"]
        again.duelctl("tournament", "start", id)
        assert again.duelctl("ledger", "verify")["ok"]
        shown = again.serve().anyone.get("/site")
    assert (shown["public_key"], [each["backup_taken_at"] for each in shown["restores"]]) == (key, [taken_at])
