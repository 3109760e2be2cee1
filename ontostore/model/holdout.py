"""How well an approximate ontology predicts rows that it has not seen. Its fields are the keys of `--json`."""

from msgspec import Struct


class Holdout(Struct, frozen=True):
    trained: int  # rows
    tested: int
    concepts: int  # of the ontology made without the tested rows
    accuracy: float
    baseline: float  # the accuracy of always answering with the commonest label
    sure: float  # the share of answers that were sure
    sure_accuracy: float | None
    unknown: float
