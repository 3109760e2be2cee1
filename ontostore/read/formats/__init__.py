"""The formats of contexts and tables. A further one is a file in this folder and a line in `FORMATS`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ontostore.errors import InputError, not_found, option
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe
from ontostore.model.table import Schema
from ontostore.progress import report
from ontostore.read.encodings import notes_on
from ontostore.read.formats import arff, cex, cxt, dat, delimited, foreign, json_records, memory, workbook
from ontostore.read.sheet import Sheet
from ontostore.read.text import PARQUET_START, XLS_START, ZIP_START, File, extension_of, name_of, read_bytes


@dataclass(frozen=True)
class Format:
    read: Callable[[File], Context | Sheet]
    magic: bytes | None = None  # how its files begin, whatever they are called
    start: str | None = None  # a pattern for how its text begins, for files whose extension says nothing
    is_binary: bool = False


def _read_parquet(file: File) -> Sheet:
    from ontostore.read.formats.parquet import read_parquet

    return read_parquet(file)


FORMATS = {
    "csv": Format(delimited.read_delimited),
    "tsv": Format(delimited.read_delimited),
    "tab": Format(delimited.read_delimited),
    "cxt": Format(cxt.read_cxt, start=cxt.START),
    "cex": Format(cex.read_cex, start=cex.START),
    "dat": Format(dat.read_dat),
    "arff": Format(arff.read_arff, start=arff.START),
    "json": Format(json_records.read_json, start=json_records.START),
    "jsonl": Format(json_records.read_json),
    "ndjson": Format(json_records.read_json),
    "xlsx": Format(workbook.read_workbook, magic=ZIP_START, is_binary=True),
    "xls": Format(workbook.read_workbook, magic=XLS_START, is_binary=True),
    "ods": Format(workbook.read_workbook, is_binary=True),
    "parquet": Format(_read_parquet, magic=PARQUET_START + b"\x15", is_binary=True),
}
RDF_EXTENSIONS = ("ttl", "owl", "rdf", "nt", "jsonld")
VOCABULARY_EXTENSIONS = (*RDF_EXTENSIONS, "xml", "rdfs", "skos", "n3")
# Programs save all manner of text under these.
_LOOSE_EXTENSIONS = ("csv", "tsv", "tab", "dat", "xls", "xlsx")


def opener(source: Any, format: str | None, stored: Schema | None = None) -> Callable[[Recipe], Context | Sheet]:
    """The source can be opened under more than one recipe. The bytes of a pipe, which come once, are kept for that."""
    if isinstance(source, Sheet):
        return lambda recipe: source
    if isinstance(source, np.ndarray):
        return lambda recipe: memory.read_array(source)
    if hasattr(source, "columns"):
        from ontostore.read.formats.frames import read_frame

        return lambda recipe: read_frame(source, stored)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Cannot read a {type(source).__name__}. Give a path, a DataFrame or a boolean numpy array.")
    format = format and format.lower().lstrip(".")
    if (format or extension_of(source)) in RDF_EXTENSIONS:
        return partial(_read_individuals, source, format or extension_of(source), stored)
    if format and format not in FORMATS:
        raise not_found("format", format, FORMATS)
    where, extension = name_of(source), format or extension_of(source)
    foreign.refuse_by_extension(extension, where)
    report(f"Reading {where}")
    load: Callable[[], bytes] = partial(read_bytes, source, in_lines=True)
    if os.fspath(source) == "-" or not Path(source).is_file():
        load = cache(load)

    def open_with(recipe: Recipe) -> Context | Sheet:
        file = File(load(), where, extension, recipe, stored)
        found = FORMATS[_format_of(file, format)]
        if found.is_binary:
            return found.read(file)
        decoded = file.keep_only_text()
        opened = found.read(file)
        opened = replace(opened, notes=(*notes_on(decoded), *opened.notes))
        return replace(opened, encoding=decoded.guess) if isinstance(opened, Sheet) else opened

    return open_with


def _read_individuals(path: str | os.PathLike[str], extension: str, stored: Schema | None, recipe: Recipe) -> Sheet:
    if recipe.class_ is None:
        raise InputError(
            f"{name_of(path)} is RDF. Name the class whose individuals are the rows with {option('class_')}. "
            "Without one, `ontostore import` stores its concepts."
        )
    from ontostore.read.formats.individuals import read_individuals

    report(f"Reading {name_of(path)}")
    return read_individuals(path, f".{extension}", recipe.class_, stored)


def _format_of(file: File, given: str | None) -> str:
    for name, format in FORMATS.items():
        if format.magic and file.data.startswith(format.magic):
            return name
    foreign.refuse_by_magic(file)
    if given or (file.extension in FORMATS and file.extension not in _LOOSE_EXTENSIONS):
        return file.extension
    start = file.text[: 2**16]
    for name, format in FORMATS.items():
        if format.start and re.match(format.start, start) and (name, file.extension) != ("cxt", "csv"):
            return name
    foreign.refuse_by_start(start, file.where)
    return "dat" if file.extension not in ("csv", "tsv", "tab") and dat.holds_transactions(file) else "csv"
