"""Keeping a tournament's state as a small head and keyed rows."""
