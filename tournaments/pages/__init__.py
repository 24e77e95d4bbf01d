"""The lobby, and the web pages of tournaments and schedules."""
