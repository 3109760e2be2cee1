"""What `review`, `curate define` and `match` find. Their fields are the keys of `--json`."""

from typing import Any

from msgspec import Struct

from ontostore.model.answers import Suggestion


class Named(Struct, frozen=True):
    id: str
    label: str


class Misfiled(Struct, frozen=True):
    """An object that its own concepts fit far less than another does, when it is judged by the other objects."""

    object: str
    filed_in: list[Named]
    confidence: float  # that the likeliest of those would have been suggested with
    suggestion: Suggestion


class Unfiled(Struct, frozen=True):
    object: str
    suggestions: list[Suggestion]


class Overlapping(Struct, frozen=True):
    """Two concepts of which neither lies below the other."""

    concepts: tuple[Named, Named]
    shared: int  # members
    share: float  # of the objects in either


class Large(Named, frozen=True):
    size: int  # the members that no child holds


class Clash(Struct, frozen=True):
    label: str
    lang: str
    concepts: list[Named]


class Untranslated(Named, frozen=True):
    languages: list[str]  # in which it has no label


class Review(Struct, frozen=True):
    misfiled: list[Misfiled]  # the likeliest mistake first
    unfiled: list[Unfiled]
    overlaps: list[Overlapping]
    large: list[Large]
    circles: list[list[Named]]
    orphans: list[Named]
    clashing_labels: list[Clash]
    unlabelled: list[Named]
    labels_without_language: list[Named]
    missing_translations: list[Untranslated]
    missing_definitions: list[Named]


class Definition(Named, frozen=True):
    """The rule that was learnt for a concept, and how rules learnt the same way did on objects that were left out."""

    members: int
    accepted: bool = False
    reason: str = ""  # why it is not
    rule: list[dict[str, Any]] | None = None
    where: str = ""  # the rule as it is typed
    tested: int = 0  # the objects left out that met the rule
    precision: float | None = None  # the share of those that are members
    recall: float | None = None  # the share of the members that met it
    joining: list[str] = []  # the objects that meet it, and are no members yet


class Defined(Struct, frozen=True):
    version: int  # the new one, if any rule was stored
    stored: bool
    concepts: list[Definition]
    notes: list[str]


class Match(Struct, frozen=True):
    """A row of an SSSOM table, with whole IRIs."""

    subject_id: str
    subject_label: str
    predicate_id: str
    object_id: str
    object_label: str
    mapping_justification: str
    confidence: float  # a score for ranking, and no measured chance
    comment: str
