"""Every change to a tournament goes through these functions."""
