"""The standings worked out afresh from the matches: the plain definition that the kept lines must equal."""

from msgspec.structs import replace

from tournaments.rules.events import Line


def halves_won(match, player):
    return 2 if match.winner == player else int(match.is_draw)


def counted(stage, matches):
    group_of = {player: number for number, group in enumerate(stage.groups, 1) for player in group}
    for seed, player in enumerate(stage.seeds, 1):
        own = [match for match in matches if player in match.players]
        ends = [m for m in own if m.decided_by and not (m.decided_by == "bye" and stage.plan.is_knockout)]
        results = [[halves_won(match, player) for match in ends].count(halves) for halves in (2, 1, 0)]
        scores = [result.scores[match.players.index(player)] for match in own for result in match.results]
        scores = [score for score in scores if score is not None]
        yield Line(player, seed, group_of.get(player), 0, *results, sum(scores), len(scores)), own


def numbered(lines, key):
    return [replace(line, rank=rank) for rank, line in enumerate(sorted(lines, key=key), 1)]


def swiss(t, lines, halves):
    def with_tiebreaks(line, own):
        met = [(halves[m.opponent_of(line.player)], halves_won(m, line.player)) for m in own if m.seated[1:]]
        buchholz, weighed = sum(points for points, _ in met), sum(points * won for points, won in met)
        return replace(line, buchholz_halves=buchholz, sonneborn_berger_quarters=weighed)

    found = [with_tiebreaks(*each) for each in lines]
    return numbered(
        found, lambda x: (-x.halves, -x.buchholz_halves, -x.sonneborn_berger_quarters, x.last_tiebreaks)
    )


def round_robin(t, lines, halves):
    def with_head_to_head(line, own):
        level = [match for match in own if halves[match.opponent_of(line.player)] == line.halves]
        return replace(line, head_to_head_halves=sum(halves_won(match, line.player) for match in level))

    found, placed = [with_head_to_head(*each) for each in lines], []
    for group in {line.group for line in found}:
        members = [line for line in found if line.group == group]
        placed += numbered(members, lambda x: (-x.halves, -x.head_to_head_halves, x.last_tiebreaks))
    return sorted(
        placed, key=lambda x: (x.rank, -x.halves / (x.wins + x.draws + x.losses or 1), x.last_tiebreaks)
    )


def knockout(t, lines, halves):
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
    rank = {"swiss": swiss, "round_robin": round_robin}.get(stage.plan.format, knockout)
    return rank(t, lines, {line.player: line.halves for line, _ in lines})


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
