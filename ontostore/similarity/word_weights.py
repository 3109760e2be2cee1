"""How much each word counts: by its rarity and, where rows have labels, by what it tells of them."""

import numpy as np
from msgspec.structs import replace

from ontostore.model.sets import Array, Sets
from ontostore.model.space import Feature
from ontostore.model.table import Column
from ontostore.similarity.word_vectors import rarities
from ontostore.text.tokens import STEP

_STEPS = 256  # of a mass, in one unit
_TELLS_NOTHING = 0.02  # what any word is taken to tell, where one that settles the label tells about 1
_FEW = 4  # rows. What such words tell on average is the guess for a word that is too rare to judge.
_DEPTHS = 16


def word_feature(column: Column, weight: float, rows: Array) -> Feature:
    """From a mask of rows. A text counts once, however many rows have it."""
    texts = np.unique(column.values[rows & ~column.missing])
    counts = np.bincount(column.level_sets.take(texts).members, minlength=len(column.vocabulary))
    if column.kind == "text":
        return _with_masses(
            Feature(column.name, weight), column, counts, rarities(np.append(counts, 1), len(texts)) ** 2
        )
    # Each level has half the mass of the one above, so a further level in common outweighs any difference in length.
    paths = tuple(path for path, count in zip(column.vocabulary, counts.tolist(), strict=True) if count)
    masses = tuple(2 ** max(_DEPTHS - path.count(STEP), 0) for path in paths)
    return Feature(column.name, weight, levels=paths, masses=masses, rare_mass=min(masses))


def telling(feature: Feature, column: Column, label: Column, rows: Array) -> Feature:
    """The feature of a text, with its words weighed by the labels of a mask of rows, if they differ."""
    rows = rows & ~column.missing & ~label.missing
    pairs = np.unique(column.values[rows].astype(np.int64) << 32 | label.values[rows])
    if column.kind != "text" or len(np.unique(pairs & 0xFFFFFFFF)) < 2:
        return feature
    texts, labels = column.level_sets.take(pairs >> 32), label.level_sets.take(pairs & 0xFFFFFFFF)
    counts = np.bincount(texts.members, minlength=len(column.vocabulary))
    told = told_by_words(texts, labels, np.append(counts, 1))
    return _with_masses(feature, column, counts, 4 * told * rarities(np.append(counts, 1), len(pairs) + 1))


def told_by_words(texts: Sets, labels: Sets, counts: Array) -> Array:
    """For each word that `counts` rows have, how far their labels lie from those of all rows.

    That is the squared difference between the labels' shares. It is taken over pairs of different rows, so a word does
    not seem telling merely by being rare.
    """
    shares = np.bincount(labels.members) / len(labels)
    words = texts.take(labels.owners)
    keys = words.members.astype(np.int64) << 32 | np.repeat(labels.members, words.sizes)
    keys, together = np.unique(keys, return_counts=True)
    agreeing, expected = (
        np.bincount(keys >> 32, together * each, len(counts)) for each in (together - 1, shares[keys & 0xFFFFFFFF])
    )
    others = np.maximum(counts - 1, 0)
    found = (agreeing / others.clip(1) - 2 * expected) / counts.clip(1) + (shares**2).sum()
    found /= (shares * (1 - shares)).sum()
    few = found[(counts > 1) & (counts <= _FEW)]
    return ((found * others + few.sum() / (len(few) + 1)) / (others + 1)).clip(0) + _TELLS_NOTHING


def _with_masses(feature: Feature, column: Column, counts: Array, masses: Array) -> Feature:
    """The last mass is that of any word that one text has at most. Such words are not listed."""
    whole, listed = np.maximum(np.round(_STEPS * masses), 1).astype(np.int64), counts > 1
    words = tuple(word for word, is_listed in zip(column.vocabulary, listed.tolist(), strict=True) if is_listed)
    return replace(feature, levels=words, masses=tuple(whole[:-1][listed].tolist()), rare_mass=int(whole[-1]))
