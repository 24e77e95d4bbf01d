"""Every change to a duel goes through these functions."""
