"""The headers of Orange, which give each column a type and a role: in two further rows, or as in `cD#kind`."""

import re
from collections.abc import Sequence

from ontostore.model.table import ColumnKind
from ontostore.read.layout.looks import Row
from ontostore.read.names import given_names
from ontostore.read.sheet import Declared
from ontostore.read.types.words import MISSING

_KINDS: dict[str, ColumnKind] = {"c": "number", "n": "number", "d": "category", "t": "date", "s": "category"}
_TYPE = re.compile(r"|[cndts]|continuous|numeric|discrete|categorical|time|string|text|basket|(?P<values>.+ .+)")
_ROLE = re.compile(r"[cmiw]|class|meta|ignore|weight|\S+=.*")
_PREFIXED = re.compile(r"(?=\w)([cmiw]?)([CDST]?)#(.+)")
_LONG_TYPES = {"continuous": "c", "numeric": "c", "discrete": "d", "categorical": "d", "time": "t", "string": "s"}
_ASIDE = {"m": "declared as meta", "i": "declared as ignored", "w": "declared as weights"}


def orange_header(head: Sequence[Row], extension: str) -> tuple[list[str], int, Declared] | None:
    """The names, the first row of data and what is declared, if the page has such a header."""
    width = len(head[0])
    names, types, flags = ([cell.strip() for cell in row] + [""] * (width - len(row)) for row in (*head, [], [])[:3])
    roles = [re.split(r"(?<!\\) +", cell) if cell else [] for cell in flags]
    if all(map(_TYPE.fullmatch, types)) and all(_ROLE.fullmatch(role) for cell in roles for role in cell):
        spelt_out = _LONG_TYPES.keys() & types or any({"class", "meta"} & set(cell) for cell in roles)
        if spelt_out or (extension == "tab" and _KINDS.keys() & types):
            letters = ["d" if " " in kind else _LONG_TYPES.get(kind, kind) for kind in types]
            return (
                names,
                3,
                _declared(names, letters, [{role[0] for role in cell if "=" not in role} for cell in roles]),
            )
    if width > 1 and _LONG_TYPES.keys() >= set(types):
        return names, 2, _declared(names, [_LONG_TYPES[kind] for kind in types], [set()] * width)
    matches = list(map(_PREFIXED.fullmatch, names))
    if 2 * sum(map(bool, matches)) > width or any(match and match[1] and match[2] for match in matches):
        parts = [match.groups() if match else ("", "", name) for match, name in zip(matches, names, strict=True)]
        names = [name for _, _, name in parts]
        return names, 1, _declared(names, [kind.lower() for _, kind, _ in parts], [{role} for role, _, _ in parts])
    return None


def _declared(names: list[str], letters: list[str], roles: list[set[str]]) -> Declared:
    columns = list(zip(given_names(names, "column"), letters, roles, strict=False))
    return Declared(
        {name: _KINDS[letter] for name, letter, _ in columns if letter in _KINDS},
        # A class of numbers is a quantity to estimate, whereas a label is a category.
        next((name for name, letter, role in columns if "c" in role and _KINDS.get(letter) != "number"), None),
        {name: why for name, _, role in columns for letter, why in _ASIDE.items() if letter in role},
        (*MISSING, "~", "."),
    )
