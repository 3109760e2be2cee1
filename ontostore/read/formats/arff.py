"""Weka's ARFF, through liac-arff. An attribute called `class` is the label."""

import csv
import re
from contextlib import suppress
from datetime import datetime

import arff

from ontostore.errors import InputError
from ontostore.model.table import ColumnKind
from ontostore.read import limits
from ontostore.read.names import given_names
from ontostore.read.sheet import Declared, Sheet, cells_of
from ontostore.read.text import File
from ontostore.text.formatting import counted

START = r"(?i)(?:\s*+%.*+)*+\s*+@relation\s"

_VALUE = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,{}'"]*+)"""
_QUOTED = r"""(?<![^\s,])(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_DECLARATION = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({_VALUE})[ \t]*(.*)")
_NOMINAL = re.compile(rf"\{{\s*+{_VALUE}(?:\s*+,\s*+{_VALUE})*+\s*+\}}")
_JAVA_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S", "Z": "%z"}


def read_arff(file: File) -> Sheet:
    limits.check(len(file.text), limits.RECORDS_BYTES, file.where, "bytes", "Save it as CSV.")
    types: list[str] = []

    def plainly(declaration: re.Match[str]) -> str:
        """The library knows no dates, tabs or ranges, and takes very long over a faulty list of values."""
        name, kind = declaration[1], declaration[2].strip()
        types.append(kind)
        if nominal := _NOMINAL.match(kind):
            return f"@attribute {name} {nominal[0]}"
        if not (word := re.match(r"(?i)numeric|real|integer|string|date", kind)):
            raise InputError(
                f"{file.where}: the ARFF attribute {name} has the type {kind[:40]!r}. Give it numeric, string, date, "
                "or values in braces, with quotation marks around any that holds a space."
            )
        return f"@attribute {name} {'string' if word[0].lower() in ('string', 'date') else 'real'}"

    text = re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation r", _DECLARATION.sub(plainly, file.text), count=1)
    head, mark, body = re.split(r"(?im)(^[ \t]*@data\b.*|\Z)", text, maxsplit=1)
    body = re.sub(rf"(?m)({_QUOTED})|[ \t]%.*", lambda found: found[1] or "", body) if "%" in body else body
    body, weights = re.subn(r"(?m)(?<=\S)[ \t]*+,?[ \t]*+\{[\d.]+\}[ \t]*$", "", body) if "{" in body else (body, 0)
    if "\t" in body:  # Weka takes a tab for a comma, in a row that is not sparse.
        tabs = rf"(?m)({_QUOTED}|^[ \t]*+(?:\{{.*)?|[ \t]*+(?:,[ \t]*+|$))| *+\t[ \t]*+"
        body = re.sub(tabs, lambda found: "," if found[1] is None else found[1], body)
    text = head + mark + body
    limits.check_shape(text.count("\n") - len(types), len(types), file.where)
    try:
        content = arff.load(text.split("\n"))
    except arff.ArffException as error:
        # Its own message puts the line into a pattern that holds the faulty cell, and fails on a percent sign there.
        cause = error.message.replace("%d", str(error.line))[:200]
        raise InputError(f"{file.where} is not valid ARFF. {cause} Correct it there.") from None
    except (ValueError, IndexError, csv.Error) as error:
        raise InputError(f"{file.where} is not valid ARFF: {error}. Correct that value.") from None

    names = given_names([name for name, _ in content["attributes"]], "column")
    columns, kinds = {}, dict[str, ColumnKind]()
    for position, (name, kind) in enumerate(zip(names, types, strict=False)):
        values = [row[position] for row in content["data"]]
        if kind.lower().startswith("date"):
            values, kinds[name] = [value and _date(value, kind[4:].strip(" \t'\"")) for value in values], "date"
        else:
            kinds[name] = "category" if kind.lower().startswith(("{", "string")) else "number"
        columns[name] = cells_of(("?" if value is None else value for value in values), file.where)
    label = next((name for name in names if name.casefold() == "class" and kinds[name] == "category"), None)
    notes = (f"Left out the weights of {counted(weights, 'row')}: each row counts once.",) if weights else ()
    return Sheet(
        file.where, columns, len(content["data"]), notes=notes, declared=Declared(kinds, label, missing=("?",))
    )


def _date(text: str, java_pattern: str) -> datetime | str:
    """A date in a pattern that Python cannot follow stays text, and is read as any other date is."""
    pattern = re.sub("|".join(_JAVA_DATE_PARTS), lambda part: _JAVA_DATE_PARTS[part[0]], java_pattern)
    with suppress(ValueError, re.error):
        return datetime.strptime(text, pattern.replace("'", ""))
    return text
