"""The arguments and options that several commands share."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, TypedDict

import ontostore
from ontostore.api.cypher import Result
from ontostore.api.sources import recipe_with
from ontostore.api.store import Store
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import InputError
from ontostore.model.recipe import Recipe
from ontostore.model.version import checked_name

Reference = Annotated[str, Argument(metavar="NAME", help="An ontology: NAME is its latest version, NAME@2 its second.")]
Rows = Annotated[str | None, Argument(metavar="FILE", help="The input, or - for standard input. Or give --cypher.")]
Cypher = Annotated[str | None, Option("--cypher", metavar="QUERY", help="Read the rows from Neo4j instead of a file.")]
Server = Annotated[str | None, Option("--source", metavar="URL", help="Where the query runs. By default the store.")]
Link = Annotated[bool | None, Option("--link", help="Draw IN_CONCEPT from the query's nodes to their concepts.")]

StoreOption = Annotated[
    str | None,
    Option(
        "--store",
        metavar="FOLDER|URL",
        help="A folder, or a bolt:// or neo4j:// URL. By default ONTOSTORE_STORE, or else .ontostore.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Message = Annotated[
    str | None, Option("--message", "-m", metavar="TEXT", help="A note to keep with the change, for `log`.")
]

Encoding = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The file's encoding, if the guess is wrong.")
]
Format = Annotated[str | None, Option("--format", metavar="EXTENSION", help="If the file's name does not say it.")]


class Reading(TypedDict, total=False):
    """Every command that reads a table takes these, and hands them on."""

    format: Format
    encoding: Encoding
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook, or the key of a table in JSON.")]
    header: Annotated[int | None, Option(metavar="N", help="The row of the column names, or 0 for none.")]
    delimiter: Annotated[str | None, Option(metavar="CHARACTER", help="What stands between cells.")]
    decimal: Annotated[str | None, Option(metavar=".|,", help="The decimal mark.")]
    dates: Annotated[str | None, Option(metavar="ORDER", help="How to read 01/02/2024: day-first or month-first.")]
    missing: Annotated[
        list[str] | None, Option(metavar="WORD", help="A word for no value, in place of the usual ones. Repeatable.")
    ]
    pairs: Annotated[bool | None, Option(help="Each row is an object and one of its attributes.")]
    fill_down: Annotated[bool | None, Option(help="A blank repeats the cell above.")]
    skip_remarks: Annotated[bool | None, Option(help="Rows not shaped like the others are headings or remarks.")]
    merge_by: Annotated[
        str | None, Option(metavar="COLUMN", help='Rows that agree in it are one object. "" keeps all apart.')
    ]
    quotes: Annotated[
        str | None, Option(metavar="WAY", help="How a cell holds a quotation mark: doubled, backslash or none.")
    ]
    class_: Annotated[
        str | None, Option("--class", metavar="IRI", help="In RDF, the class whose individuals are the rows.")
    ]


class Unlabelled(Reading, total=False):
    """For a table that no stored recipe is about."""

    id: Annotated[str | None, Option("--id", metavar="COLUMN", help='The column that names the rows. "" numbers them.')]
    ignore: Annotated[list[str] | None, Option("--ignore", metavar="COLUMN", help="A column to leave out. Repeatable.")]
    recipe: Annotated[Path | None, Option("--recipe", metavar="FILE.toml", help="How to read and scale the columns.")]


class FirstReading(Unlabelled, total=False):
    label: Annotated[
        str | None, Option("--label", metavar="COLUMN", help="A column to name concepts by and to predict.")
    ]


MinSupport = Annotated[
    str | None,
    Option("--min-support", metavar="N|P%", help="Keep concepts with at least this many objects. 0 keeps them all."),
]
MaxConcepts = Annotated[
    int | None, Option("--max-concepts", metavar="N", help="Refuse a larger lattice. By default one million.")
]
FiledIn = Annotated[
    str | None, Option("--filed-in", metavar="COLUMN", help="The rows are objects, and this column has their concepts.")
]
DryRun = Annotated[bool, Option(help="Only show what would change.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]

Has = Annotated[list[str] | None, Option("--has", metavar="A,B", help="Attribute names, with commas between them.")]
Row = Annotated[list[str] | None, Option("--row", metavar="COLUMN=VALUE", help="One value of a new row. Repeatable.")]


class Storing(Unlabelled, total=False):
    """Of the commands that make an ontology."""

    name: Annotated[str | None, Option("--name", metavar="NAME", help="The ontology's name. By default the file's.")]
    cypher: Cypher
    server: Server
    link: Link
    message: Message
    store: StoreOption
    as_json: Json


class Making(FirstReading, Storing, total=False):
    holdout: Annotated[
        float | None, Option(metavar="SHARE", help="Also report how well such a share of rows is predicted unseen.")
    ]


class Describing(TypedDict, total=False):
    """What an ontology says of itself."""

    base_iri: Annotated[str, Option(metavar="IRI", help="What its IRIs start with. By default urn:ontostore:NAME:.")]
    title: Annotated[str, Option(metavar="TEXT", help="By default the ontology's name.")]
    description: Annotated[str, Option(metavar="TEXT", help="What it is, and what it is for.")]
    creator: Annotated[str, Option(metavar="NAME|URL", help="Who made it.")]
    licence: Annotated[str, Option("--licence", "--license", metavar="NAME|URL", help="Its terms of use.")]


class Changing(Reading, total=False):
    """What `add` and `update` hand on."""

    filed_in: FiledIn
    min_support: MinSupport
    max_concepts: MaxConcepts
    link: Link
    message: Message


class Adding(Changing, total=False):
    id: Annotated[
        str | None, Option(metavar="COLUMN", help="Of a vocabulary's first rows: the column that names them.")
    ]
    ignore: Annotated[list[str] | None, Option(metavar="COLUMN", help="Of those: a column to leave out. Repeatable.")]
    recipe: Annotated[Path | None, Option(metavar="FILE.toml", help="Of those: how to read the columns.")]


def recipe_of(reading: FirstReading) -> Recipe:
    given: dict[str, Any] = dict(reading)
    return recipe_with(given.pop("recipe", None), {}, **given)


def rows_from(store: Store, file: str | None, cypher: str | None, server: str | None) -> str | Result:
    if (file is None) == (cypher is None):
        raise InputError("Give either a FILE, or a query with --cypher.")
    if file is None:
        return store.rows(ontostore.Cypher(cypher, server))
    if server is not None:
        raise InputError("--source says where the query of --cypher runs. Leave it out for a FILE.")
    return file


def name_for(source: str | None, name: str | None) -> str:
    if source is None:
        if name is None:
            raise InputError("Give a FILE, or a query with --cypher and the ontology's name with --name.")
        return checked_name(name)
    if name is None and source == "-":
        raise InputError("Standard input has no name to give the ontology. Add --name.")
    return checked_name(Path(source.removesuffix(".gz")).stem if name is None else name)


def record_of(assignments: Iterable[str], columns: Collection[str] = ()) -> dict[str, str]:
    """The row that `--row column=value` options give. A known column's name may hold `=` itself."""
    record: dict[str, str] = {}
    for text in assignments:
        signs = [match.start() for match in re.finditer("=", text)]
        if not signs:
            raise InputError(f"--row needs COLUMN=VALUE, and {text!r} has no `=`. For an attribute's name, use --has.")
        sign = next((sign for sign in reversed(signs) if text[:sign] in columns), signs[0])
        if text[:sign] in record:
            raise InputError(f"--row gives {text[:sign]!r} twice. To classify several objects, put them in a file.")
        record[text[:sign]] = text[sign + 1 :]
    return record


def share_of(text: str, flag: str) -> float:
    try:
        return float(f"{text.strip()[:-1]}e-2" if text.strip().endswith("%") else text)
    except ValueError:
        raise InputError(f"{flag} must be a share, such as 0.9 or 90%, not {text!r}.") from None
