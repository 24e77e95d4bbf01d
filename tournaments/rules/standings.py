"""Who stands where: in a stage, going into the next, and overall."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from duels.rules.events import PlayerId
from tournaments.rules.events import Line
from tournaments.rules.formats.round_robin import across_groups
from tournaments.rules.lines import numbered
from tournaments.rules.seeding import apart
from tournaments.rules.tournament import Stage, Tournament


def table(t: Tournament, stage: Stage) -> Sequence[Line]:
    """Best first. Where there are groups, a rank is the place within the group."""
    return stage.table if stage.table is not None else stage.plan.format_rules.table(t, stage)


def next_seeds(t: Tournament) -> list[PlayerId]:
    """Who goes on from the stage that has just closed, best first."""
    stage = t.stage
    out = {
        p
        for match in t.matches_of(stage)
        if stage.plan.is_knockout and not match.winner
        for p in match.no_shows
    }
    lines = [line for line in table(t, stage) if t.is_in(line.player) and line.player not in out]
    if len(stage.groups) < 2:
        return [line.player for line in lines[: stage.plan.advance]]
    groups: dict[int | None, list[Line]] = defaultdict(list)
    for line in lines:
        groups[line.group].append(line)
    qualified = [numbered(group[: stage.plan.advance]) for group in groups.values()]
    seeds = [line.player for line in across_groups(line for group in qualified for line in group)]
    if not t.definition.stages[stage.number].is_knockout:
        return seeds
    return apart(seeds, {group[1].player: group[0].player for group in qualified if len(group) > 1})


def champion(t: Tournament) -> PlayerId | None:
    """Of a last stage that is closed."""
    if not t.stage.plan.is_knockout:
        return next((line.player for line in table(t, t.stage) if t.is_in(line.player)), None)
    final = [match for match in t.matches_of(t.stage) if match.bracket != "third_place"][-1]
    is_disqualified = final.winner is not None and t.entries[final.winner].status == "disqualified"
    return None if is_disqualified else final.winner


def overall(t: Tournament) -> list[tuple[Stage, Line]]:
    """Every player, by the last stage reached, with that stage's tie-breaks and the results of all stages."""
    tables = [table(t, stage) for stage in t.stages]
    totals: dict[PlayerId, tuple[int, int, int]] = {}
    for line in (line for lines in tables for line in lines):
        wins, draws, losses = totals.get(line.player, (0, 0, 0))
        totals[line.player] = (wins + line.wins, draws + line.draws, losses + line.losses)
    ranked: list[tuple[Stage, Line]] = []
    ranks: dict[object, int] = {}
    for stage, lines in zip(reversed(t.stages), reversed(tables), strict=True):
        for line in sorted(lines, key=lambda line: line.player != t.champion):
            if total := totals.pop(line.player, None):
                level = (stage.number, line.rank, line.group, line.player == t.champion)
                rank = ranks.setdefault(level, len(ranked) + 1)
                ranked.append(
                    (stage, replace(line, rank=rank, wins=total[0], draws=total[1], losses=total[2]))
                )
    return ranked
