"""JSON records: in a list, one to a line, each under its name, or as rows beside the names of their columns."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ontostore.errors import InputError, option
from ontostore.read import limits
from ontostore.read.encodings import decode
from ontostore.read.names import ColumnFinder, given_names
from ontostore.read.sheet import Sheet, cells_of
from ontostore.read.text import File, name_of, read_bytes
from ontostore.text.formatting import listed

START = r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'

_SPACE_KEYS = ("neighbours", "neighbors", "sets", "pairs")
_SPACE = re.compile(r"\s*")


def holds_records(path: str | os.PathLike[str]) -> bool:
    """Whether a JSON file is a table, rather than a space, which has its own keys and no list of records."""
    if os.fspath(path) == "-":  # It can be read only once.
        return False
    text = decode(read_bytes(path, limits.RECORDS_BYTES), name_of(path), expected=None).text
    has_space_key = re.search(rf'"(objects|{"|".join(_SPACE_KEYS)})"\s*:', text)
    return bool(re.search(r"\[\s*\{|\}\s*\{" if has_space_key else r"[:\[]\s*[\[{]|\}\s*\{", text))


def read_json(file: File) -> Sheet:
    limits.check(len(file.text), limits.RECORDS_BYTES, file.where, "bytes", "Save it as CSV or Parquet.")
    columns: dict[str, list[Any]] = {}
    try:
        records, notes = _records(list(_documents(file.text)), file)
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
    return Sheet(file.where, named, len(records) * bool(named), lambda row: f"record {row + 1}", notes=notes)


def _documents(text: str) -> Iterator[Any]:
    decoder, position, text = json.JSONDecoder(), 0, text.rstrip()
    while position < len(text):
        space = _SPACE.match(text, position)
        document, position = decoder.raw_decode(text, space.end() if space else position)
        yield document


def _records(documents: list[Any], file: File) -> tuple[list[dict[str, Any]], tuple[str, ...]]:
    """The rows of the one table, or of the one that is far larger than any other, with a note on those."""
    first, find = documents[0], ColumnFinder(file.stored.names if file.stored else ())
    is_row = isinstance(first, dict) and (
        file.extension in ("jsonl", "ndjson")
        or (file.stored and not any(map(_are_records, first.values())) and any(map(find.get, flattened(first))))
    )
    tables = dict(_tables(documents if len(documents) > 1 or is_row else first, ""))
    if not tables:
        raise InputError(
            f'{file.where} does not hold one list of records, such as [{{"name": "duck", "flies": true}}, …]. '
            "Save the table in that form. If it is a space, `ontostore approximate` reads it."
        )
    sizes = {key: sum(map(len, records)) for key, records in tables.items()}
    largest, *others = sorted(tables, key=sizes.__getitem__, reverse=True)
    if file.recipe.sheet in tables:
        return tables[file.recipe.sheet], ()
    # One list of records beside the top is the table, whatever else the file describes.
    if others and len(lists := [key for key in tables if _are_records(first.get(key))]) == 1:
        largest, others = lists[0], [key for key in tables if key != lists[0]]
    elif others and sizes[largest] < 2 * sizes[others[0]]:
        raise InputError(
            f"{file.where} does not hold one list of records, but {listed(list(map(repr, tables)))}. "
            f"Name one, as in {option('sheet', largest)}."
        )
    note = f"Read the records under {largest!r}, and not those under {listed(list(map(repr, others)))}."
    return tables[largest], (note,) if others else ()


def _tables(value: Any, path: str) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Each table in a document, with the keys that lead to it."""
    if _are_records(value):
        yield path, value
    elif _are_rows(value) and len(value) > 1 and (names := _names(value[0], len(value[0]))):
        yield path, [dict(zip(names, row, strict=True)) for row in value[1:]]
    elif isinstance(value, dict) and (records := _rows_and_names(value) or _keyed(value)):
        yield path, records
    elif isinstance(value, dict):
        for key, inner in value.items():
            if path or key not in _SPACE_KEYS or _are_records(inner):
                yield from _tables(inner, f"{path}.{key}".removeprefix("."))


def _rows_and_names(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Rows as lists beside the names of their columns, or else each column as a list under its name."""
    most = max((len(each) * len(each[0]) for each in value.values() if _are_records(each)), default=0)
    for rows in (each for each in value.values() if _are_rows(each) and len(each) * len(each[0]) >= most):
        for names in filter(None, (_names(each, len(rows[0])) for each in _lists_in(value))):
            index = value.get("index")  # pandas keeps the names of the rows apart.
            records = [dict(zip(names, row, strict=True)) for row in rows]
            is_named = _names(index, len(rows))
            return (
                [{"index": name} | each for name, each in zip(is_named, records, strict=True)] if is_named else records
            )
    columns = list(value.values())
    if len(columns) > 1 and _are_rows(columns) and len(columns[0]) > 1 and not any(map(_are_records, columns)):
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return []


def _keyed(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Records that share their fields, each under its name. pandas writes columns so, with a field for each row."""
    parts = list(value.values())
    if len(parts) < 2 or not _are_records(parts) or len(fields := set().union(*parts)) >= 0.75 * sum(map(len, parts)):
        return []

    def mixed(groups: Iterable[Iterable[Any]]) -> int:
        return sum(len({isinstance(item, str) for item in group if item is not None}) > 1 for group in groups)

    if all(part.keys() == fields for part in parts):
        turned = {field: {key: part[field] for key, part in value.items()} for field in parts[0]}
        if all(map(str.isdigit, fields)) or mixed(map(dict.values, turned.values())) > mixed(map(dict.values, parts)):
            value, fields = turned, set(value)
    heading = given_names([*fields, "key"], "column")[-1]
    return [{heading: key} | part for key, part in value.items()]


def _lists_in(value: dict[str, Any]) -> Iterator[Any]:
    for key, inner in value.items():
        yield from _lists_in(inner) if isinstance(inner, dict) else [inner] * (key != "index")


def _names(items: Any, count: int) -> list[str]:
    """That many names, each given as text or as a record with a `name`; or else none."""
    if not isinstance(items, list) or len(items) != count:
        return []
    names = [item.get("name", item.get("id")) if isinstance(item, dict) else item for item in items]
    return given_names(list(map(str, names)), "column") if all(isinstance(name, str) for name in names) else []


def _are_rows(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, list) for item in items) and len(set(map(len, items))) == 1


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
