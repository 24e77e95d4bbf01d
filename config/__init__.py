"""Wiring: settings, routes, processes. No rules live here."""
