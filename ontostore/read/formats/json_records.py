"""JSON records: in a list, one to a line, or in the only such list of an object."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from ontostore.errors import InputError
from ontostore.read import limits
from ontostore.read.encodings import decode
from ontostore.read.names import given_names
from ontostore.read.sheet import Sheet, cells_of
from ontostore.read.text import File, name_of, read_bytes

START = r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'

_SPACE = re.compile(r"\s*")


def holds_records(path: str | os.PathLike[str]) -> bool:
    """Whether a JSON file is a table, rather than a space, which never has two objects in a row or in a list."""
    if os.fspath(path) == "-":  # It can be read only once.
        return False
    text = decode(read_bytes(path, limits.RECORDS_BYTES), name_of(path), expected=None).text
    return bool(re.search(r"\[\s*\{|\}\s*\{", text))


def read_json(file: File) -> Sheet:
    limits.check(len(file.text), limits.RECORDS_BYTES, file.where, "bytes", "Save it as CSV or Parquet.")
    columns: dict[str, list[Any]] = {}
    try:
        records = _records(list(_documents(file.text)), file)
        for row, record in enumerate(records):
            for name, value in flattened(record).items():
                if name not in columns:
                    limits.check_shape(len(records), len(columns) + 1, file.where)
                    columns[name] = [None] * len(records)
                columns[name][row] = value
        cells = [cells_of(values, file.where) for values in columns.values()]
    except InputError:
        raise
    except (ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{file.where} is not valid JSON: {error}. Correct it there.") from None
    named = dict(zip(given_names(list(columns), "column"), cells, strict=True))
    return Sheet(file.where, named, len(records) * bool(named), lambda row: f"record {row + 1}")


def _documents(text: str) -> Iterator[Any]:
    decoder, position, text = json.JSONDecoder(), 0, text.rstrip()
    while position < len(text):
        space = _SPACE.match(text, position)
        document, position = decoder.raw_decode(text, space.end() if space else position)
        yield document


def _records(documents: list[Any], file: File) -> list[dict[str, Any]]:
    first = documents[0]
    one_row = file.stored and isinstance(first, dict) and not any(map(_are_records, first.values()))
    if len(documents) > 1 or one_row or (file.extension in ("jsonl", "ndjson") and isinstance(first, dict)):
        lists = [documents]
    else:
        lists = list(first.values()) if isinstance(first, dict) else [first]
    tables = [items for items in lists if _are_records(items)]
    if len(tables) != 1:
        raise InputError(
            f'{file.where} does not hold one list of records, such as [{{"name": "duck", "flies": true}}, …]. '
            "Save the table in that form. If it is a space, `ontostore approximate` reads it."
        )
    return tables[0]


def _are_records(items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, dict) for item in items)


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """A record within a record gives columns such as `size.width`, and a list of records gives such columns of tags."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": item for inner, item in flattened(value).items()}
        elif _are_records(value):
            for inner, item in (pair for part in value for pair in flattened(part).items()):
                flat.setdefault(f"{key}.{inner}", []).extend(item if isinstance(item, list) else [item])
        else:
            flat[key] = value
    return flat
