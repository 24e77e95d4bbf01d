"""Playing well: exact odds, the review of a duel, and the house bot. Pure, like the rules."""
