"""The words of a text and the levels of a path, as rules ask for them. Cypher finds the same ones."""

import unicodedata
from collections.abc import Iterable
from itertools import accumulate

# Between the levels of a path, however its file wrote them.
STEP = " > "


class _WordSigns(dict[int, int]):
    """A table for `str.translate` that keeps letters, marks and digits, and makes a space of all else."""

    def __missing__(self, sign: int) -> int:
        category = unicodedata.category(chr(sign))
        self[sign] = sign if category[0] in "LM" or category == "Nd" else ord(" ")
        return self[sign]


_WORD_SIGNS = _WordSigns()


def spaced(text: str) -> str:
    """With a space for each sign that is no part of a word."""
    return text.translate(_WORD_SIGNS)


def words_in(text: str) -> list[str]:
    """The runs of letters, marks and digits in a clean text, in lower case and each once."""
    return list(dict.fromkeys(spaced(text).lower().split()))


def path_of(text: str, step: str = ">") -> str:
    """A path in its one spelling. `>` parts levels even where the file has another `step`."""
    return STEP.join(filter(None, map(str.strip, text.replace(step, ">").split(">"))))


def with_those_above(paths: Iterable[str]) -> list[str]:
    """`Garden` and `Garden > Tools` for the latter."""
    lines = (accumulate(path.split(STEP), lambda above, name: above + STEP + name) for path in paths)
    return list(dict.fromkeys(path for line in lines for path in line))
