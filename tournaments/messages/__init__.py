"""What the server says to chats and to players, from the feed. `sending` is where to begin."""
