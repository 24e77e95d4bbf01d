"""The web API for tournaments. Views only translate."""
