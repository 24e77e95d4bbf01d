"""A proxy in front of the test's own server, which records every byte that one browser receives."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Wiretap:
    def __init__(self, url):
        self._target = ("127.0.0.1", urlsplit(url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.received = b""
        self._lock = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                server = socket.create_connection(self._target)
                for pipe in ((browser, server, False), (server, browser, True)):
                    threading.Thread(target=self._copy, args=pipe, daemon=True).start()

    def _copy(self, source, sink, is_recorded):
        with suppress(OSError), source:
            while data := source.recv(65_536):
                with self._lock:
                    self.received += data if is_recorded else b""
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
