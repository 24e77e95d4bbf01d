"""The rules of a duel. Pure: no Django, clock, randomness or I/O."""
