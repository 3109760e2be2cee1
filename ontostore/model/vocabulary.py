"""A hierarchy that people made, as it was imported. It never changes: curators' edits are kept beside it."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct

from ontostore.model.concept_words import Words, all_texts, shown
from ontostore.model.part import Part
from ontostore.model.rdf_words import namespace_of
from ontostore.model.sets import Sets, offsets_of
from ontostore.model.triples import Triples
from ontostore.text.names import id_of, label_key

MOST_LEVELS = 200
TOP_ID = id_of("rule ")  # as in every taxonomy, whose top has the empty rule

# "filed" is for the paths in a column of objects, which later files may add to.
SourceForm = Literal["skos", "owl", "paths", "table", "filed"]


class Entry(Struct, frozen=True, omit_defaults=True):
    """What the source says of one concept, beside its place."""

    iri: str = ""
    words: Words = {}
    cells: dict[str, str] = {}  # of a table, those that ontostore has no use for
    is_top: bool = False  # the source says that it stands at the top


@dataclass
class Listed:
    """One concept, as a reader finds it. Other concepts go by their ids."""

    id: str
    name: str  # for want of a label
    entry: Entry
    parents: list[str] = field(default_factory=list)
    is_deprecated: bool = False
    successor: str | None = None


class _Index(Struct, frozen=True):
    """What every command needs. Concepts go by their places, and siblings stand in that order."""

    form: SourceForm
    language: str  # the tag of most labels
    namespace: str  # of most IRIs
    top: str  # the IRI of a class that the source says is everything
    ids: str  # one to a line, like the labels
    labels: str
    parent_counts: bytes
    parents: bytes  # as stated, so with any circles
    deprecated: dict[int, int | None]  # with their successors
    names: bytes  # pairs of a checksum and a place, for each label, notation and IRI
    objects: dict[str, tuple[str, list[int]]]  # by name: each one's term, and its concepts


def path_id(labels: Sequence[str]) -> str:
    """Of a concept that is known only by its path."""
    return id_of(f"path {label_key(' > '.join(labels))}")


def _checksum(name: str) -> int:
    return zlib.crc32(label_key(name).encode())


def _names(entry: Entry) -> list[str]:
    return [*all_texts(entry.words, "label"), *all_texts(entry.words, "notations"), entry.iri]


def _language_of(concepts: Sequence[Listed]) -> str:
    """English, or no language, if half of the labelled concepts have that. Otherwise the commonest."""
    labelled = [tags for each in concepts if (tags := each.entry.words.get("label"))]
    counts = Counter(tag for tags in labelled for tag in tags)
    usual = 2 * sum("" in tags or "en" in tags for tags in labelled) >= len(labelled)
    return max(("", "en") if usual else sorted(counts), key=counts.__getitem__)


class Vocabulary(Mapping[str, Words]):
    """As a mapping, it gives the words of each concept by its id."""

    def __init__(self, parts: Mapping[str, Part]) -> None:
        self.parts = parts
        index = self._index = msgspec.msgpack.decode(parts["index"].read(), type=_Index)
        self.form, self.language, self.namespace, self.top = index.form, index.language, index.namespace, index.top
        self.ids, self.labels = index.ids.split("\n"), index.labels.split("\n")
        self.parents = Sets(offsets_of(np.frombuffer(index.parent_counts, "<i4")), np.frombuffer(index.parents, "<i4"))
        self.deprecated, self.objects = index.deprecated, index.objects
        self._words: dict[str, Words] = {}

    @staticmethod
    def of(
        form: SourceForm,
        concepts: Sequence[Listed],
        *,
        top: str = "",
        objects: Mapping[str, tuple[str, Sequence[str]]] = {},
        triples: Triples | None = None,
    ) -> "Vocabulary":
        places, language = {each.id: place for place, each in enumerate(concepts)}, _language_of(concepts)
        parents = Sets.of(map(places.__getitem__, each.parents) for each in concepts)
        labels = [shown(each.entry.words, "label", language, or_any=True) or each.name for each in concepts]
        names = [
            (_checksum(name), place)
            for place, (each, label) in enumerate(zip(concepts, labels, strict=True))
            for name in dict.fromkeys([label, *_names(each.entry)])
            if name
        ]
        namespaces = Counter(namespace_of(each.entry.iri) for each in concepts if each.entry.iri)
        index = _Index(
            form,
            language,
            max(namespaces, key=namespaces.__getitem__, default=""),
            top,
            "\n".join(places),
            "\n".join(labels),
            parents.sizes.astype("<i4").tobytes(),
            parents.members.astype("<i4").tobytes(),
            {places[each.id]: places.get(each.successor or "") for each in concepts if each.is_deprecated},
            np.array(names, "<u4").tobytes(),
            {name: (term, sorted(map(places.__getitem__, ids))) for name, (term, ids) in objects.items()},
        )
        data = {
            "index": msgspec.msgpack.encode(index),
            "entries": msgspec.json.Encoder().encode_lines(each.entry for each in concepts),
            "triples": triples and msgspec.msgpack.encode(triples),
        }
        return Vocabulary({name: Part.of(each) for name, each in data.items() if each})

    @cached_property
    def places(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    @cached_property
    def lines(self) -> list[bytes]:
        """Each concept's entry, as JSON."""
        return self.parts["entries"].read().split(b"\n")[:-1]

    def entry(self, id: str) -> Entry:
        return read_entry(self.lines[self.places[id]])

    def parents_of(self, id: str) -> tuple[str, ...]:
        """A concept that it lacks has none."""
        return tuple(map(self.ids.__getitem__, self.parents[self.places[id]].tolist())) if id in self else ()

    @property
    def goes_by_paths(self) -> bool:
        """So that one label may stand in several places."""
        return self.form not in ("skos", "owl")

    @cached_property
    def triples(self) -> Triples | None:
        part = self.parts.get("triples")
        return msgspec.msgpack.decode(part.read(), type=Triples) if part else None

    def called(self, name: str) -> list[int]:
        """The concepts that may have that label, notation or IRI, in any case and language."""
        names = np.frombuffer(self._index.names, "<u4")
        first, last = np.searchsorted(self._checksums[0], np.array([0, 1]) + _checksum(name))
        return sorted(set(names[1::2][self._checksums[1][first:last]].tolist()))

    @cached_property
    def _checksums(self) -> tuple[np.ndarray, np.ndarray]:
        sums = np.frombuffer(self._index.names, "<u4")[::2].astype(np.int64)
        return sums[order := np.argsort(sums)], order

    def __getitem__(self, id: str) -> Words:
        return self._words.get(id) or self._words.setdefault(id, self.entry(id).words)

    def __contains__(self, id: object) -> bool:
        return id in self.places

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def digests(self) -> dict[str, str]:
        return {name: part.digest for name, part in self.parts.items()}

    def __hash__(self) -> int:
        return hash(self.parts["entries"].digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and all(
            other.parts[name].digest == self.parts[name].digest for name in ("index", "entries")
        )


read_entry = msgspec.json.Decoder(Entry).decode
