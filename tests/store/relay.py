"""A relay on loopback between a client and the tests' Neo4j server, which can be slow or cut at a chosen COMMIT."""

import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

# Bolt's messages, as they travel: a length, a structure's marker and its tag.
COMMIT = b"\x00\x02\xb0\x12\x00\x00"
HELLO = b"\xb1\x01"


def _cut(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


class Relay:
    """The fate of the COMMIT that is cut: it lands "at once", "late" or "never", or "hangs" with the server unaware."""

    def __init__(self, server_url, login_seconds=0):
        target = urlsplit(server_url)
        self._target = target.hostname, target.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        self._pairs = []
        self.down, self.before_login = False, lambda: time.sleep(login_seconds)
        self.cut_at(None)
        threading.Thread(target=self._accept, daemon=True).start()

    def cut_at(self, number, fate="never", *, after=b"", meanwhile=lambda: None):
        """Cut every connection at the COMMIT of this number, counted from the first message that holds `after`."""
        self._left, self._fate, self._after, self._meanwhile = number, fate, after, meanwhile
        self.has_cut = False

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if self.down:
                    client.close()
                    continue
                server = socket.create_connection(self._target)
                self._pairs.append((client, server))
                for end in (client, server):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                muted = threading.Event()
                for pump in (self._ask, self._answer):
                    threading.Thread(target=pump, args=(client, server, muted), daemon=True).start()

    def _answer(self, client, server, muted):
        with suppress(OSError):
            while (data := server.recv(1 << 16)) and not muted.is_set():
                client.sendall(data)

    def _ask(self, client, server, muted):
        with suppress(OSError):
            while data := client.recv(1 << 16):
                if HELLO in data[:9]:  # The last five bytes of the handshake may come with it.
                    self.before_login()
                if self._after in data:
                    self._after = b""
                if self._left and not self._after and data.endswith(COMMIT):
                    self._left -= 1
                    if not self._left:
                        muted.set()
                        return self._interrupt(client, server, data)
                server.sendall(data)
        _cut(client, server)

    def _interrupt(self, client, server, commit):
        self.has_cut, fate = True, self._fate
        others = [end for pair in self._pairs if pair != (client, server) for end in pair]
        if fate == "at once":
            server.sendall(commit)
        elif fate == "never":
            _cut(server)
        self._meanwhile()
        _cut(client, *others)
        if fate == "late":
            time.sleep(0.1)
            server.sendall(commit)

    def cut_all(self):
        _cut(*(end for pair in self._pairs for end in pair))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for each in (self._listener, *(end for pair in self._pairs for end in pair)):
            _cut(each)
            each.close()
