"""Telling what a source is, and handing it to its reader."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from ontostore.errors import InputError, not_found
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe
from ontostore.progress import report
from ontostore.read.cxt import read_cxt
from ontostore.read.dat import read_dat
from ontostore.read.delimited import read_delimited
from ontostore.read.frames import read_array, read_frame
from ontostore.read.sheet import Sheet
from ontostore.read.text import decode, name_of, read_bytes

FORMATS = ("csv", "tsv", "cxt", "dat", "xlsx", "parquet")

_CXT_START = re.compile(r"\s*B[ \t]*\n(?:[^\n]*\n)?\s*[0-9]+[ \t]*\n\s*[0-9]+[ \t]*(?:\n|$)")


def open_source(source: Any, recipe: Recipe, format: str | None) -> Context | Sheet:
    if isinstance(source, np.ndarray):
        return read_array(source)
    if hasattr(source, "columns"):
        return read_frame(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Cannot read a {type(source).__name__}. Give a path, a DataFrame or a boolean numpy array.")
    if format and (format := format.lower().lstrip(".")) not in FORMATS:
        raise not_found("format", format, FORMATS)
    where = name_of(source)
    report(f"Reading {where}")
    text = decode(read_bytes(source), where, recipe.encoding)
    format = format or Path(source).suffix.lower().lstrip(".")
    if format == "cxt" or (format not in FORMATS and _CXT_START.match(text[:1000])):
        return read_cxt(text, where)
    return read_dat(text, where) if format == "dat" else read_delimited(text, where, recipe)
