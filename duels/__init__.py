"""Two players, the same cards, one after the other."""
