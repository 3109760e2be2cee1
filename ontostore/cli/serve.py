"""`ontostore serve`."""

import json
import os
from typing import Annotated

import ontostore
from ontostore.cli import options
from ontostore.cli.output import note
from ontostore.cli.parameters import Option
from ontostore.errors import import_extra, spelling_options

Port = Annotated[int, Option(metavar="N", help="0 takes any free port.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="Where to listen. By default only this machine can connect.")]
AllowHost = Annotated[
    list[str] | None, Option(metavar="NAME", help="Another name or address by which it may be reached. Repeatable.")
]
Edit = Annotated[bool, Option(help="Allow uploads and edits.")]
Public = Annotated[bool, Option(help="Let anyone who can reach it read every row, without ONTOSTORE_SECRET.")]


def serve(
    port: Port = 8000,
    host: Host = "127.0.0.1",
    allow_host: AllowHost = None,
    edit: Edit = False,
    public: Public = False,
    store: options.StoreOption = None,
) -> None:
    """Explore the store in a browser, and answer questions over HTTP. Only --edit lets anything be changed.

    If ONTOSTORE_SECRET is set, every request needs it. A server that others can reach must have one, or be --public.
    """
    for module in ("fastapi", "uvicorn"):
        import_extra(module, "explorer", "The explorer")
    from ontostore.explorer.server import SECRET_VARIABLE, Server

    with ontostore.connect(store) as opened:
        secret = os.environ.get(SECRET_VARIABLE)
        server = Server(opened, host, port, allow_host or (), edit=edit, secret=secret, public=public)
        if public:
            note("Anyone who can reach this address can read everything in the store.")
        note(f"The explorer is at {server.url} and its API at {server.url}docs. Ctrl-C stops it.")
        with spelling_options(_as_parameter):
            server.run()


def _as_parameter(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"`{name}={value if isinstance(value, str) else json.dumps(value)}`"
