"""`ontostore cypher` and `ontostore sql`, which print queries that classify where the data is."""

import sys
from typing import Annotated

import ontostore
from ontostore.cli import options
from ontostore.cli.output import say, say_json
from ontostore.cli.parameters import Option


def cypher(
    reference: options.Reference,
    link: Annotated[bool, Option(help="Print the query that classifies a batch of your nodes and links them.")] = False,
    rules: Annotated[bool, Option(help="Print a taxonomy's present rules as one plain expression.")] = False,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Print the Neo4j query that classifies $row in the latest version of $name, from any driver."""
    with ontostore.connect(store) as opened:
        query = opened.cypher(reference, link=link, rules=rules)
    if as_json:
        say_json({"query": query})
    else:
        say(query.rstrip())


def sql(
    reference: options.Reference,
    table: Annotated[str, Option(metavar="NAME", help="The table or view with the rows, such as shop.products.")],
    dialect: Annotated[
        str, Option(metavar="NAME", help="duckdb, postgres, spark, or another that sqlglot knows.")
    ] = "duckdb",
    prediction: Annotated[bool, Option(help="Whether it predicts the label column, if there is one.")] = True,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Print a taxonomy as one SELECT, which gives each row of a table its most specific concepts."""
    with ontostore.connect(store) as opened:
        query = opened.get(reference).sql(table, dialect, prediction=prediction)
    if as_json:
        say_json({"query": query})
    else:
        sys.stdout.buffer.write(f"{query}\n".encode())  # SQL has no escapes for what `say` would make visible.
