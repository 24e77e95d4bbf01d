"""Proof files, and what a forger who knows the format could do to one."""

import io
import json

from ledger import chain
from tournaments.proof import checking, reading, writing


def proof_of(tournament_id):
    return b"".join(writing.chunks(tournament_id)).decode()


def prove(text):
    file = reading.ProofFile(io.StringIO(text), "cup.jsonl", lambda characters: None)
    return checking.prove(file)


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def rehashed(lines):
    """As text, with every chain made to match, and the receipt's message too."""
    header, last = lines[0], {}
    for line in lines:
        if stream := line.get("stream"):
            previous = last.get(stream, {"version": 0, "hash": ""})
            line["version"] = previous["version"] + 1
            fields = (stream, line["version"], line["type"], line["at"], chain.canonical(line["data"]))
            line["hash"], last[stream] = chain.digest(previous["hash"], *fields), line
    end = last[lines[1]["stream"]]
    header["receipt"]["message"] = chain.canonical(
        {name: end[name] for name in ("stream", "version", "hash")}
    )
    return "".join(json.dumps(line) + "\n" for line in lines)
