"""The web API for players and duels. Views only translate."""
