"""The answer to `bounds`. Its fields are the keys of `--json`."""

from msgspec import Struct

from ontostore.model.answers import Concept


class Bounds(Struct, frozen=True):
    """A set of stored objects as an approximate set, and the concepts nearest to it from above and below."""

    lower: list[str]
    upper: list[str]
    msc: list[Concept]  # the most specific concepts that include it
    mgc: list[Concept]  # the most general concepts that it includes
