"""The web pages of duels and players. Their scripts act through the public API."""
