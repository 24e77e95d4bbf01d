"""The kit for bot writers: `duelctl bot`. It runs their files on their own machines, never on the server."""
