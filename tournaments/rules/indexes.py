"""Every way in which a tournament's rows are searched. `tournaments/models.py` has an index for each."""

from tournaments.rules.keyed import Index

ENTRIES = Index((), ("position",))
ENTRIES_BY_STATUS = Index(("status",), ("listed_at",))

MATCHES = Index((), ("position",))
MATCHES_BY_PHASE = Index(("phase",), ("due", "position"))
MATCHES_BY_ROUND = Index(("round",), ("position",))  # of whichever stage or bracket
MATCHES_BY_STAGE = Index(("stage",), ("position",))
MATCHES_BY_SECTION = Index(("stage", "section", "round"), ("position",))

LINES = Index((), ("stage", "seed"))
LINES_BY_SEED = Index(("stage",), ("seed",))
LINES_BY_GROUP = Index(("stage", "group"), ("seed",))
LINES_BY_RANK = Index(("stage",), ("order",))
LINES_LEFT_BEHIND = Index(("stage", "went_on"), ("order",))

ASSIGNMENTS = Index((), ("match",))
