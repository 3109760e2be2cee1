"""The statements of an RDF file, as plain text. They are kept whole, so that an export can give each one back.

A term is `<` and an IRI, `_` and a blank node's label, or a literal: `"`, then `@` and a language or else a datatype,
a null character, and the text.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

# A predicate and a value.
Statement = tuple[str, str]


def literal(text: str, lang: str = "", datatype: str = "") -> str:
    return f'"{f"@{lang}" if lang else datatype}\0{text}'


def literal_parts(term: str) -> tuple[str, str, str]:
    """The text, the language and the datatype."""
    kind, _, text = term[1:].partition("\0")
    return (text, kind[1:], "") if kind.startswith("@") else (text, "", kind)


class Triples(Struct, frozen=True):
    prefixes: dict[str, str]
    terms: list[str]  # ascending
    offsets: bytes  # for each term, where its statements start
    pairs: bytes  # the places of each statement's predicate and value among the terms

    @staticmethod
    def of(statements: Mapping[str, Sequence[Statement]], prefixes: dict[str, str]) -> "Triples":
        said = [term for subject in sorted(statements) for statement in statements[subject] for term in statement]
        terms = sorted({*statements, *said})
        places = {term: place for place, term in enumerate(terms)}
        offsets = np.cumsum([0, *(len(statements.get(term, ())) for term in terms)], dtype="<i4")
        return Triples(prefixes, terms, offsets.tobytes(), np.fromiter(map(places.get, said), "<i4").tobytes())

    def about(self, subject: str) -> list[Statement]:
        place = bisect_left(self.terms, subject)
        if self.terms[place : place + 1] != [subject]:
            return []
        return self._between(*np.frombuffer(self.offsets, "<i4")[place : place + 2].tolist())

    def _between(self, start: int, stop: int) -> list[Statement]:
        said = list(map(self.terms.__getitem__, np.frombuffer(self.pairs, "<i4")[2 * start : 2 * stop].tolist()))
        return list(zip(said[::2], said[1::2], strict=True))

    def by_subject(self) -> Iterator[tuple[str, list[Statement]]]:
        spans = pairwise(np.frombuffer(self.offsets, "<i4").tolist())
        return ((term, self._between(*span)) for term, span in zip(self.terms, spans, strict=True) if span[0] < span[1])
