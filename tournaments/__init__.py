"""Tournaments: duels decide matches, and matches fill brackets and tables."""
