"""A space file: JSON with neighbours, with sets to approximate, or with given pairs."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from ontostore.errors import InputError, not_found
from ontostore.model.sets import Sets
from ontostore.model.space import Given
from ontostore.read.encodings import decode
from ontostore.read.text import name_of, read_bytes
from ontostore.text.names import clean_name

_FILE_BYTES = 2**27
_FORMS = (
    'A space file is {"neighbours": {object: [objects]}}, with or without "sets": {name: [objects]}, '
    'or {"objects": [objects], "pairs": {name: {"lower": [objects], "upper": [objects]}}}.'
)

_Names = list[str | int]


class _Pair(msgspec.Struct, forbid_unknown_fields=True):
    lower: _Names
    upper: _Names


class _File(msgspec.Struct, forbid_unknown_fields=True):
    objects: _Names | None = None
    neighbours: dict[Any, _Names] | None = None
    sets: dict[Any, _Names] | None = None
    pairs: dict[Any, _Pair] | None = None


def parse_json(data: bytes, where: str) -> Any:
    def without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(items)) < len(items):
            repeated = Counter(key for key, _ in items).most_common(1)[0][0]
            raise InputError(f"{where} gives {repeated!r} twice in one place. Join the two, or rename one.")
        return mapping

    text = decode(data, where).text
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where} is not valid JSON: {error}. Correct it there.") from None


def read_space(source: str | os.PathLike[str] | Mapping[str, Any]) -> Given:
    """Read a file, or a mapping of the same form. Each object is added to its own neighbourhood."""
    where = "The space" if isinstance(source, Mapping) else name_of(source)
    data = source if isinstance(source, Mapping) else parse_json(read_bytes(source, _FILE_BYTES), where)
    for key in data if isinstance(data, Mapping) else ():
        if key not in _File.__struct_fields__:
            raise InputError(f"{where}: {not_found('key', str(key), _File.__struct_fields__)} {_FORMS}")
    try:
        file = msgspec.convert(data, _File)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {str(error).replace('$.', '')}. {_FORMS}") from None
    if file.sets is not None and file.pairs is not None:
        raise InputError(f'{where} has both "sets" and "pairs". Keep one. {_FORMS}')
    objects = _distinct(_objects_of(file), where, "object")
    if not objects:
        raise InputError(f"{where} has no objects. {_FORMS}")
    numbers = {name: number for number, name in enumerate(objects)}

    def numbered(names: _Names, part: str) -> list[int]:
        try:
            return [numbers[name] if name in numbers else numbers[clean_name(str(name))] for name in map(str, names)]
        except KeyError as error:
            listing = '"objects"' if file.objects is not None else 'the keys of "neighbours"'
            missing = not_found("object", error.args[0], objects)
            raise InputError(f"{where}, in {part}: {missing} Every object must be among {listing}.") from None

    neighbours = None
    if file.neighbours is not None:
        lists = [[number] for number in range(len(objects))]
        for name, others in file.neighbours.items():
            lists[numbered([name], '"neighbours"')[0]] += numbered(others, f"the neighbours of {name!r}")
        neighbours = Sets.of(lists)
    if file.pairs is not None:
        lower = [numbered(pair.lower, f"the lower set of {name!r}") for name, pair in file.pairs.items()]
        upper = [numbered(pair.upper, f"the upper set of {name!r}") for name, pair in file.pairs.items()]
        for name, certain, possible in zip(file.pairs, lower, upper, strict=True):
            if outside := set(certain).difference(possible):
                raise InputError(
                    f"{where}: {objects[min(outside)]!r} is in the lower set of {name!r} and not in its upper set. "
                    "Add it there: a certain member is a possible one too."
                )
        return Given(objects, neighbours, _distinct(file.pairs, where, "pair"), Sets.of(lower), Sets.of(upper))
    if file.sets is not None:
        sets = Sets.of(numbered(members, f"the set {name!r}") for name, members in file.sets.items())
        return Given(objects, neighbours, _distinct(file.sets, where, "set"), sets)
    if neighbours is None:
        raise InputError(f"{where} says nothing about its objects. {_FORMS}")
    return Given(objects, neighbours)


def _objects_of(file: _File) -> Iterable[str | int]:
    if file.objects is not None:
        return file.objects
    if file.neighbours is not None:
        return file.neighbours
    lists = [*(file.sets or {}).values(), *(pair.upper for pair in (file.pairs or {}).values())]
    return dict.fromkeys(clean_name(str(name)) for members in lists for name in members)


def _distinct(given: Iterable[str | int], where: str, what: str) -> list[str]:
    names = [clean_name(str(name)) for name in given]
    if "" in names:
        raise InputError(f"{where} has a blank {what} name. Give every {what} a name.")
    if len(set(names)) < len(names):
        raise InputError(f"{where} names the {what} {Counter(names).most_common(1)[0][0]!r} twice. Rename one.")
    return names
