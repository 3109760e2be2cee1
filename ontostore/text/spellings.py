"""Which words are spellings of one another."""

import unicodedata
from collections import Counter
from collections.abc import Collection


def likeness(word: str) -> str:
    """What the spellings of one word share."""
    return unicodedata.normalize("NFKC", word).casefold().removesuffix(".")


def new_spellings(earlier: Collection[str], later: Collection[str]) -> dict[str, str]:
    """For each word that has gone, the one like it that has come. Where several are alike, the spelling matters."""
    gone, come = set(earlier).difference(later), set(later).difference(earlier)
    if not (gone and come):
        return {}
    alike, by_likeness = Counter(map(likeness, {*earlier, *later})), {likeness(word): word for word in come}
    return {word: by_likeness[key] for word in gone if (key := likeness(word)) in by_likeness and alike[key] == 2}
