"""What the parts of a tournament are called."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from tournaments.rules.formats import FORMATS

Plan = Mapping[str, Any]


def format_name(format: str) -> str:
    return _(FORMATS[format].name)


def stage_title(plans: Sequence[Plan], number: int) -> str:
    name = format_name(plans[number - 1]["format"])
    return _("Stage %(number)s: %(format)s") % {"number": number, "format": name} if plans[1:] else name


def group_title(group: int, *, is_tier: bool = False) -> str:
    return (_("Division %(number)s") if is_tier else _("Group %(number)s")) % {"number": group}


def bracket_titles(plan: Plan) -> dict[str, str]:
    format = FORMATS[plan["format"]]
    titles = {
        "winners": "" if format.is_one_tree else _("Winners' bracket"),
        "losers": _("Losers' bracket"),
        "final": _("Final"),
        "third_place": _("Third place"),
    }
    return {bracket: titles[bracket] for bracket in format.brackets}


def round_title(plan: Plan, section: str, round: int, last_round: int) -> str:
    """Of a round in a bracket or table that has `last_round` rounds."""
    if section in ("losers", "final", "third_place") and last_round == 1:
        return ""
    if FORMATS[plan["format"]].is_one_tree and not plan["advance"] and last_round - round < 3:
        return (_("Final"), _("Semi-finals"), _("Quarter-finals"))[last_round - round]
    return _("Round %(number)s") % {"number": round}


def tiebreak_name(tiebreak: str) -> str:
    return {
        "head_to_head": _("Head to head"),
        "wins": _("Wins"),
        "buchholz": _("Buchholz"),
        "buchholz_cut": _("Buchholz cut"),
        "sonneborn_berger": _("Sonneborn-Berger"),
        "average_score": _("Average"),
        "seed": _("Seed"),
    }[tiebreak]
