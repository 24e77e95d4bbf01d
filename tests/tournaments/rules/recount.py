"""The standings worked out afresh from the matches: the plain definition that the kept lines must equal."""

from math import inf

from msgspec.structs import replace

from tournaments.rules.events import Line

FIELDS = {
    "head_to_head": "head_to_head_halves",
    "buchholz": "buchholz_halves",
    "sonneborn_berger": "sonneborn_berger_quarters",
}


def halves_won(match, player):
    return 2 if match.winner == player else int(match.is_draw)


def scores_in(match, player):
    """In a league, a missed duel has a score for whoever played another."""
    scores = [result.scores[match.players.index(player)] for result in match.results]
    played = [score for score in scores if score is not None]
    return played + [match.missed_score] * scores.count(None) if played and match.closes_at else played


def counted(stage, matches):
    group_of = {player: number for number, group in enumerate(stage.groups, 1) for player in group}
    for seed, player in enumerate(stage.seeds, 1):
        own = [match for match in matches if player in match.players and match.decided_by != "void"]
        ends = [m for m in own if m.decided_by and not (m.decided_by == "bye" and stage.plan.is_knockout)]
        results = [[halves_won(match, player) for match in ends].count(halves) for halves in (2, 1, 0)]
        scores = [score for match in own for score in scores_in(match, player)]
        yield Line(player, seed, group_of.get(player), 0, *results, sum(scores), len(scores)), own


def numbered(lines, key):
    return [replace(line, rank=rank) for rank, line in enumerate(sorted(lines, key=key), 1)]


def ranked(lines, halves, tiebreaks, shown):
    """`shown` names the tie-breaks that a line holds."""
    found, keys = [], {}
    for line, own in lines:
        played = [match for match in own if match.seated[1:]]
        met = [(halves[m.opponent_of(line.player)], halves_won(m, line.player)) for m in played]
        opponents = [halves[other] for other in {match.opponent_of(line.player) for match in played}]
        values = {
            "head_to_head": sum(won for points, won in met if points == line.halves),
            "wins": line.wins,
            "buchholz": sum(opponents),
            "buchholz_cut": sum(sorted(opponents)[1:]),
            "sonneborn_berger": sum(points * won for points, won in met),
            "average_score": line.score_sum / line.scores if line.scores else -inf,
            "seed": -line.seed,
        }
        keys[line.player] = [-line.halves, *(-values[name] for name in (*tiebreaks, "average_score", "seed"))]
        found.append(replace(line, **{FIELDS[name]: values[name] for name in shown}))
    return numbered(found, lambda line: keys[line.player])


def in_table(plan, lines, halves, usual):
    return ranked(lines, halves, plan.tiebreaks or usual, FIELDS if plan.tiebreaks else usual)


def swiss(t, plan, lines, halves):
    return in_table(plan, lines, halves, ("buchholz", "sonneborn_berger"))


def arena(t, plan, lines, halves):
    return ranked(lines, halves, plan.tiebreaks or (), shown=())


def round_robin(t, plan, lines, halves):
    placed = []
    for group in sorted({line.group for line, _ in lines}):
        placed += in_table(
            plan, [each for each in lines if each[0].group == group], halves, ("head_to_head",)
        )
    if plan.grouping == "tiers":
        return placed
    return sorted(
        placed, key=lambda x: (x.rank, -x.halves / (x.wins + x.draws + x.losses or 1), x.last_tiebreaks)
    )


def knockout(t, plan, lines, halves):
    def reached(player, match):
        if not match.decided_by and match.bracket != "third_place" and t.is_in(player):
            return True, 0, False
        return False, match.depth, match.winner == player

    far = {line.player: reached(line.player, own[-1]) if own else () for line, own in lines}
    found = [
        replace(line, rank=1 + sum(other > far[line.player] for other in far.values())) for line, _ in lines
    ]
    return sorted(found, key=lambda line: (line.rank, line.last_tiebreaks))


def table(t, stage):
    if stage.table is not None:
        return list(stage.table)
    lines = list(counted(stage, [match for match in t.matches.values() if match.stage == stage.number]))
    rank = {"swiss": swiss, "round_robin": round_robin, "arena": arena}.get(stage.plan.format, knockout)
    return rank(t, stage.plan, lines, {line.player: line.halves for line, _ in lines})


def overall(t):
    tables, ranked, ranks = [table(t, stage) for stage in t.stages], {}, {}
    for number, lines in reversed(list(enumerate(tables))):
        for line in sorted(lines, key=lambda line: line.player != t.champion):
            if line.player not in ranked:
                own = [other for each in tables for other in each if other.player == line.player]
                totals = {
                    name: sum(getattr(each, name) for each in own) for name in ("wins", "draws", "losses")
                }
                level = (number, line.rank, line.group, line.player == t.champion)
                ranked[line.player] = replace(line, rank=ranks.setdefault(level, len(ranked) + 1), **totals)
    if t.status != "finished":
        return list(ranked.values())
    last = [line for line in ranked.values() if t.entries[line.player].status == "disqualified"]
    others = [line for line in ranked.values() if line not in last]
    moved_up = [replace(x, rank=max(t.best_place, 1 + sum(y.rank < x.rank for y in others))) for x in others]
    return moved_up + [replace(line, rank=len(ranked)) for line in last]
