"""A file for each format. `format.py` says what each must provide."""

from tournaments.rules.formats import arena, double_elimination, round_robin, single_elimination, swiss
from tournaments.rules.formats.format import FormatRules as FormatRules

FORMATS: dict[str, FormatRules] = {
    "single_elimination": single_elimination.FORMAT,
    "double_elimination": double_elimination.FORMAT,
    "round_robin": round_robin.FORMAT,
    "swiss": swiss.FORMAT,
    "arena": arena.FORMAT,
}
