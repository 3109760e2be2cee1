"""Names of objects, attributes and columns, and the ids made from them."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence

from ontostore.errors import not_found

_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]+")


def clean_name(text: str) -> str:
    """One line of NFC text with single spaces. Ids, bulk loads and XML rely on every name being so."""
    return unicodedata.normalize("NFC", _SPACE_OR_CONTROL.sub(" ", text).strip())


def as_typed(name: str) -> str:
    """Few keyboards have ≤ and ≥, so <= and >= will do."""
    return name.replace("≤", "<=").replace("≥", ">=")


def places_of(what: str, names: Iterable[object], known: Sequence[str]) -> list[int]:
    """Where each name is among the known ones. `what` is a word for them, for the error."""
    places = {as_typed(name): place for place, name in enumerate(known)} if what == "attribute" else {}
    places |= {name: place for place, name in enumerate(known)}
    try:
        return [places[clean_name(str(name))] for name in ([names] if isinstance(names, str) else names)]
    except KeyError as error:
        raise not_found(what, error.args[0], known) from None


def distinct_names(
    names: Iterable[str], taken: Iterable[str] = (), repeats: Mapping[str, int] | None = None
) -> list[str]:
    """A repeated name becomes `x`, `x (2)`, avoiding the names that are `taken` or that come later.

    `repeats` has, for some names, the number from which to count on.
    """
    given = list(names)
    used = set(taken)
    reserved = set(given)
    if len(reserved) == len(given) and used.isdisjoint(reserved):
        return given
    last_number = dict(repeats or {})
    for position, name in enumerate(given):
        candidate = name
        while candidate in used or (candidate != name and candidate in reserved):
            last_number[name] = last_number.get(name, 1) + 1
            candidate = f"{name} ({last_number[name]})"
        used.add(candidate)
        given[position] = candidate
    return given


def numbered_names(count: int, after: int = 0) -> list[str]:
    return list(map(str, range(after + 1, after + count + 1)))


def id_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def unused_id(id: str, *taken: Container[str]) -> str:
    while any(id in each for each in taken):
        id = id_of(id)
    return id


def label_key(label: str) -> str:
    """What the ways of typing one label share."""
    return as_typed(label).casefold()


def split_names(lists: Iterable[str] | None, known: Collection[str]) -> list[str]:
    """The names in texts such as `a,b`. A known name may hold commas itself."""
    with_commas = {name for name in known if "," in name}
    with_commas |= set(map(as_typed, with_commas))
    names = []
    for text in lists or ():
        parts = text.split(",")
        while parts:
            joins = (count for count in range(len(parts), 1, -1) if clean_name(",".join(parts[:count])) in with_commas)
            count = next(joins, 1) if with_commas else 1
            names.append(clean_name(",".join(parts[:count])))
            parts = parts[count:]
    return [name for name in names if name]


def names_in(cell: str, is_known: Callable[[str], object]) -> list[str]:
    """A label may hold a separator itself. A comma parts only names that are all known."""
    if is_known(cell):
        return [cell]
    for marks in (r"[;|]", r"[;|,]"):
        pieces, names = re.split(f"({marks})", cell), []
        while pieces:
            count = next((n for n in range(min(len(pieces), 15), 1, -2) if is_known("".join(pieces[:n]).strip())), 1)
            names.append("".join(pieces[:count]).strip())
            pieces = pieces[count + 1 :]
        if all(map(is_known, names := list(filter(None, names)))):
            return names
    return list(filter(None, map(str.strip, re.split(r"[;|]", cell))))
