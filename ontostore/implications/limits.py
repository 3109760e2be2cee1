"""How far a search for rules may go. A basis can be exponentially large, and nothing tells so in advance."""

from math import inf
from typing import NamedTuple

from ontostore.errors import TooLargeError
from ontostore.kinds.lattice.algorithms.fitting import MAX_CONCEPTS

MAX_RULES = 100_000
SECONDS = 10.0


class Limits(NamedTuple):
    max_rules: int = MAX_RULES  # of each kind
    seconds: float = inf  # of processor time
    steps: float = inf  # of the search for implications. Unlike seconds, they give every machine the same answer.
    concepts: int = MAX_CONCEPTS  # of the lattice that associations are read off


class PastLimitError(TooLargeError):
    def __init__(self, cause: str, keyword: str = "") -> None:
        super().__init__(cause)
        self.keyword = keyword  # of the option that raises the limit, if any
