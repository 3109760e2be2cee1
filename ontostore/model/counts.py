"""The size of an ontology."""

from msgspec import Struct


class Counts(Struct, frozen=True):
    objects: int
    attributes: int  # of an approximate ontology: the columns that similarity reads
    concepts: int
    covers: int
