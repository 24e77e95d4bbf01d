"""The rules of a tournament. Pure: no Django, clock, randomness or I/O."""
