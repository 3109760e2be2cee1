"""The commonest rules, for data whose rules are too many to find or to read."""

from collections.abc import Callable

from ontostore.implications.limits import Limits, PastLimitError
from ontostore.model.answers import Implication

# All rules are given if they are found within these steps, which take about three seconds.
WHOLE_STEPS = 2_000_000_000
_TRIAL_STEPS = 800_000_000
_TRIAL_CONCEPTS = 30_000
_ENOUGH = 1_000

Search = Callable[[int, Limits], list[Implication]]


def commonest(search: Search, too_low: int, objects: int, limits: Limits) -> tuple[int, list[Implication]]:
    """A support above `too_low`, and all the rules that have it: a thousand and their ties, or what brief trials reach.

    It is a bisection that starts from above, where trials are cheap.
    """
    limits = limits._replace(steps=_TRIAL_STEPS, concepts=_TRIAL_CONCEPTS)
    fits, found = objects + 1, list[Implication]()
    while len(found) < _ENOUGH and fits - too_low > max(fits // 10, 1):
        support = (fits + too_low) // 2
        try:
            fits, found = support, search(support, limits)
        except PastLimitError:
            too_low = support
    if len(found) >= _ENOUGH:
        fits = sorted(rule.support for rule in found)[-_ENOUGH]
    return fits, [rule for rule in found if rule.support >= fits]
