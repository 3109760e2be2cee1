"""Telling when two spellings are one word, such as Male and MALE."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from ontostore.read.types.numbers import read_numbers
from ontostore.text.spellings import likeness

_GENOTYPE = re.compile(r"(?:([a-z])\1)+")


def _without_bytes_mark(word: str) -> str:
    """Some stored tables hold bytes as Python prints them."""
    return word[2:-1] if word.startswith("b'") else word


def value_of(word: str) -> object:
    possible = {value for value in read_numbers([word])[0].tolist() if abs(value) < 2**53}
    return possible.pop() if len(possible) == 1 else word


def commonest_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """For each rarer spelling of a word, the commonest one. Case keeps its meaning in mW and MW, or AaBb and aabb."""
    groups: dict[str, list[str]] = {}
    for word in counts:
        groups.setdefault(likeness(word), []).append(word)
    respelt: dict[str, str] = {}
    for key, group in groups.items():
        if len(group) > 1 and len(key) > 2 and not _GENOTYPE.fullmatch(key):
            commonest = min(group, key=lambda word: (-counts[word], len(word), word.swapcase()))
            respelt |= {word: commonest for word in group if word != commonest}
    return respelt


def known_spellings(found: set[str], known: Iterable[str], *, by_value: bool = True) -> dict[str, str]:
    """For each word that differs from a known one only in case or in how its number is written, the known one."""
    known = set(known)
    respelt: dict[str, str] = {}
    keys: tuple[Callable[[str], object], ...] = (likeness, _without_bytes_mark, *[value_of] * by_value)
    for key in keys if found - known else ():
        by_key = {key(word): word for word in known}
        if len(by_key) == len(known):  # Otherwise this column tells such spellings apart.
            respelt |= {word: by_key[key(word)] for word in found - known if key(word) in by_key}
    return {word: stored for word, stored in respelt.items() if not (stored in found and _may_differ(stored))}


def still_written(known: set[str], found: Collection[str]) -> set[str]:
    """The known words, less those that are now spelt otherwise throughout."""
    new = {likeness(word) for word in found if word not in known}
    return {word for word in known if word in found or likeness(word) not in new}


def _may_differ(word: str) -> bool:
    return len(likeness(word)) <= 2 or bool(_GENOTYPE.fullmatch(likeness(word)))
