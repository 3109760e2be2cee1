"""The canonical basis (Guigues and Duquenne, 1986): the fewest implications from which all that hold follow."""

import time
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ontostore.implications.limits import MAX_RULES, Limits, PastLimitError
from ontostore.implications.pseudo_intents import search
from ontostore.implications.state import initial_state
from ontostore.kernels import compiled, is_loaded
from ontostore.model.answers import Implication
from ontostore.model.context import Context
from ontostore.model.sets import Array, Sets
from ontostore.progress import report

# Under a second's steps in the interpreter. A search that ends within them never waits for the compiler.
_INTERPRETED_STEPS = 2_000_000
_INTERPRETED_CROSSES = 5_000
# Compiled code returns this often, so that Ctrl-C and the time limit are heard.
_STEPS = 30_000_000
_MAX_CELLS = 8_000_000_000  # of the objects × attributes bit matrix: a gigabyte
# A rule that no object bears out concludes every attribute, so in a wide context few rules can fill the memory.
_NAMES_PER_RULE = 200
_USUAL = Limits()


def canonical_basis(context: Context, min_support: int = 0, limits: Limits = _USUAL) -> list[Implication]:
    """The implications of the basis that at least `min_support` objects bear out, in no particular order.

    Those are a basis of all implications with that support, since a premise is at least as common as its supersets.
    """
    objects, rows = len(context.objects), context.rows
    if min_support > objects:
        return []
    frequency = np.bincount(rows.members, minlength=len(context.attributes))
    counts = frequency.tolist()
    # Rare attributes come first: their branches are the widest, and have the smallest extents.
    searched = sorted((a for a, count in enumerate(counts) if min_support <= count < objects), key=counts.__getitem__)
    universal = [a for a, count in enumerate(counts) if count == objects]
    names = context.attributes
    rules = [Implication([], [names[a] for a in universal], objects)] if universal else []
    if searched:
        if objects * len(searched) > _MAX_CELLS:
            raise PastLimitError(f"{objects:,} objects with {len(searched):,} attributes are too many to search")
        ranks = np.full(len(counts), -1, np.int32)
        ranks[searched] = np.arange(len(searched))
        sides, supports = _search(rows, ranks, len(searched), min_support, limits)
        rules += _named(sides, supports, ranks, universal, names)
    return rules


def _search(rows: Sets, ranks: Array, attributes: int, min_support: int, limits: Limits) -> tuple[Array, Array]:
    """Each implication's premise and conclusion as bits, and its support."""
    data, path, found = initial_state(rows, ranks, attributes, room=min(1024, limits.max_rules + 1))
    depth = count = spent = 0
    machine_code = is_loaded(search) or len(rows.members) > _INTERPRETED_CROSSES
    deadline = None
    while depth >= 0 and count <= limits.max_rules:
        if spent >= limits.steps:
            raise PastLimitError("The search for implications is too long")
        if count == len(found.supports):
            found = found.grown(limits.max_rules + 1)
        machine_code = machine_code or spent >= _INTERPRETED_STEPS
        run, steps = (compiled(search), _STEPS) if machine_code else (search, _INTERPRETED_STEPS - spent)
        steps = int(min(steps, limits.steps - spent))
        depth, count, left = run(data, path, found, min_support, depth, count, steps)
        spent += steps - left
        if depth >= 0 and machine_code:
            report("Finding implications", count)
            names = attributes * int(np.count_nonzero(found.supports[:count] == 0))
            if names > _NAMES_PER_RULE * max(limits.max_rules, MAX_RULES):
                raise PastLimitError(f"The implications would list over {names:,} attributes in all", "max_rules")
            deadline = deadline or time.thread_time() + limits.seconds  # Compiling does not count.
            if time.thread_time() > deadline:
                cause = f"The search for implications was unfinished after {limits.seconds:g} s, with {count:,} found"
                raise PastLimitError(cause, "time_limit")
    if count > limits.max_rules:
        raise PastLimitError(f"There are more than {limits.max_rules:,} implications", "max_rules")
    premises = found.premises[:count]
    return np.concatenate((premises, found.closures[:count] ^ premises), axis=1), found.supports[:count]


def _named(
    sides: Array, supports: Array, ranks: Array, universal: list[int], names: Sequence[str]
) -> list[Implication]:
    """The rules with the context's own names, in its own order. What every object has is in every premise."""
    labels, unsearched = np.array(names, object), ranks < 0
    rules: list[Implication] = []
    step = max(1, 4_000_000 // len(names))
    for start in range(0, len(sides), step):
        block = sides[start : start + step].astype("<i8", copy=False)
        bits = np.unpackbits(block.view(np.uint8), bitorder="little").view(bool).reshape(2 * len(block), -1)[:, ranks]
        bits[:, unsearched] = False
        bits[::2, universal] = True
        flat = labels[bits.nonzero()[1]].tolist()
        lists = [flat[begin:end] for begin, end in pairwise([0, *bits.sum(axis=1).cumsum().tolist()])]
        rules += map(Implication, lists[::2], lists[1::2], supports[start : start + step].tolist())
    return rules
