"""Listening for requests."""

import os
import re
import socket
from collections.abc import Collection

import uvicorn

from ontostore.api.store import Store
from ontostore.errors import InputError, OntostoreError, option
from ontostore.explorer.app import make_app
from ontostore.explorer.guards import is_loopback

SECRET_VARIABLE = "ONTOSTORE_SECRET"

_SECRET = re.compile(r"[!-~]{16,}")


class Server:
    """It listens from the moment that it is made, so its URL can be given out before it runs."""

    def __init__(
        self,
        store: Store,
        host: str = "127.0.0.1",
        port: int = 0,
        other_hosts: Collection[str] = (),
        *,
        edit: bool = False,
        secret: str | None = None,
        public: bool = False,
    ) -> None:
        if not host.strip():
            raise InputError(f"The host is empty. Give an address, or leave {option('host')} out for loopback.")
        if not 0 <= port <= 65535:
            raise InputError(f"There is no port {port}. Give a {option('port')} from 0 to 65535.")
        if not secret and (edit or not public) and not all(map(is_loopback, [host, *other_hosts])):
            otherwise = "" if edit else f" To let anyone read every row, add {option('public', True)}."
            raise InputError(
                f"A server that others can reach needs a secret. Set {SECRET_VARIABLE} to a long random text, and give "
                f"that to those who may {'make changes' if edit else 'read the store'}.{otherwise}"
            )
        if secret and not _SECRET.fullmatch(secret):
            raise InputError(f"{SECRET_VARIABLE} must have at least 16 characters, all ASCII, and no space.")
        is_ipv6 = ":" in host
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "that address is not known"
            advice = f"Choose another {option('port')} or {option('host')}."
            raise OntostoreError(f"Cannot listen on {host}:{port}: {cause}. {advice}") from None
        # Small answers would otherwise wait for the client's acknowledgement of their headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{f'[{host}]' if is_ipv6 else host}:{self._socket.getsockname()[1]}/"
        self._server = uvicorn.Server(
            uvicorn.Config(
                make_app(store, [host, *other_hosts], edit=edit, secret=secret, public=public),
                log_level="warning",
                use_colors=False,
                lifespan="off",
                ws="none",
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=3,
            )
        )

    def run(self) -> None:
        """Answer until Ctrl-C or `stop`."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
