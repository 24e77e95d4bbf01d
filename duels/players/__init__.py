"""Accounts, names and tokens."""
