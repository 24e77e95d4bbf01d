class Killable:
    """A server with `start` and `kill`, which runs for the length of a `with` block."""

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
