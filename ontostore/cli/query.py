"""`ontostore query`."""

import json
from typing import Annotated, Any

import ontostore
from ontostore.cli import options
from ontostore.cli.output import json_text, note, say_json, say_table
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import InputError


def query(
    reference: options.Reference,
    cypher: Annotated[str, Argument(metavar="CYPHER", help="It must use $version, so put it in single quotes.")],
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter: JSON, or else text. Repeatable.")
    ] = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="The time limit. By default 30.")] = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Run your own read-only Cypher on a version."""
    parameters = dict(map(_parameter, param or ()))
    with ontostore.connect(store) as opened:
        rows = opened.get(reference).query(cypher, parameters, timeout=timeout)
    if as_json:
        for row in rows:
            say_json(row)
    elif rows:
        cells = ([value if isinstance(value, str) else json_text(value) for value in row.values()] for row in rows)
        say_table(list(rows[0]), cells)
    else:
        note("No rows.")


def _parameter(text: str) -> tuple[str, Any]:
    name, sign, value = text.partition("=")
    if not sign:
        raise InputError(f"--param needs NAME=VALUE, and {text!r} has no `=`.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
