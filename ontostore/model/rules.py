"""A rule that holds in the data. Its fields are the keys of `--json`."""

from msgspec import Struct


class Rule(Struct, frozen=True, gc=False, rename={"premise": "if", "conclusion": "then"}):
    premise: list[str]
    conclusion: list[str]  # without the attributes of the premise
    support: int  # the objects that have both sides
    confidence: float = 1.0  # their share of the objects that have the premise; 1 for an implication
