"""Taking one change out of a taxonomy that has changed again since.

Whatever the change altered gets its earlier value back, provided that it still has the one that the change gave it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ontostore.kind import EntangledError
from ontostore.kinds.taxonomy.assembling import assembled
from ontostore.kinds.taxonomy.editing import with_fitting_heads
from ontostore.kinds.taxonomy.made.assembling import with_filings_of
from ontostore.kinds.taxonomy.made.model import AnyTaxonomy, combined, parts_of
from ontostore.kinds.taxonomy.made.stated import Stated
from ontostore.kinds.taxonomy.model import Taxonomy

Key = TypeVar("Key")
Value = TypeVar("Value")


def undone(before: AnyTaxonomy, after: AnyTaxonomy, now: AnyTaxonomy) -> AnyTaxonomy:
    (old, _, old_stated), (new, _, new_stated), (latest, _, latest_stated) = map(parts_of, (before, after, now))
    has_same_input = _have_same_input(before, after)
    if not (has_same_input or _have_same_input(after, now)):
        raise EntangledError
    source, vocabulary, _ = parts_of(now if has_same_input else before)
    rules, stated = _rules_back(old, new, latest, source), _stated_back(old_stated, new_stated, latest_stated)

    # A concept counts as made once something is stated of it, and later statements may need that.
    used = _named_in(stated) | set(source.table.filed.words if source.table.filed else ())
    stated.made.update({id: own for id, own in latest_stated.made.items() if id in used and id in rules.ids})
    known = {*rules.ids, *stated.made, *(vocabulary or ())}
    if lacking := [id for id in used - known if id in now.numbers or id in latest_stated.retired]:
        raise EntangledError(*lacking)
    kept = with_filings_of(stated, source.table)
    if lost := [name for name in latest_stated.filings.keys() - kept.filings.keys() if name in stated.filings]:
        raise EntangledError(*(id for name in lost for id in stated.filings[name]))
    result = combined(rules, vocabulary, kept)
    for circle in _circles(result) - _circles(before) - _circles(now):
        raise EntangledError(*circle)
    return result


def _have_same_input(one: AnyTaxonomy, other: AnyTaxonomy) -> bool:
    """The same rows, read the same way, and the same imported file."""

    def described(model: AnyTaxonomy) -> tuple[object, ...]:
        return model.recipe, model.schema, list(model.objects), model.vocabulary and model.vocabulary.digests

    ours, theirs = (list(filter(None, (*each.table.with_label, each.table.filed))) for each in (one, other))
    return (described(one), len(ours)) == (described(other), len(theirs)) and all(
        tuple(own.levels) == tuple(other.levels) and np.array_equal(own.values, other.values, equal_nan=True)
        for own, other in zip(ours, theirs, strict=True)
    )


def _back(
    before: Mapping[Key, Value], after: Mapping[Key, Value], now: Mapping[Key, Value], id_of: Callable[[Key], str] = str
) -> dict[Key, Value]:
    changed = {key for key in {**before, **after} if before.get(key) != after.get(key)}
    if late := [key for key in changed if now.get(key) not in (after.get(key), before.get(key))]:
        raise EntangledError(*map(id_of, late))
    return {key: own for key, own in now.items() if key not in changed} | {
        key: own for key, own in before.items() if key in changed
    }


def _items_back(*states: Iterable[Value]) -> tuple[Value, ...]:
    return tuple(_back(*(dict.fromkeys(each, True) for each in states)))  # type: ignore[arg-type]


def _rules_back(before: Taxonomy, after: Taxonomy, now: Taxonomy, source: Taxonomy) -> Taxonomy:
    old, new, latest = (dict(zip(each.ids, each.rules, strict=True)) for each in (before, after, now))
    heads = after.heads.difference(after.own)
    # A head that only followed its values does so again.
    old |= {id: rule for id, rule in new.items() if rule in heads and id in old and old[id] in before.heads}
    by_id = with_fitting_heads(now, _back(old, new, latest))
    ids, kinds = {rule: id for id, rule in by_id.items()}, source.schema.kinds
    for id, rule in by_id.items():
        if ids[rule] != id or any(kinds.get(each.column) != each.kind for each in rule):
            raise EntangledError(id, ids[rule])
    labels = {rule: label for each in (before, now) for rule, label in zip(each.rules, each.labels, strict=True)}
    labels = {rule: label for rule, label in labels.items() if rule in ids}
    typical = dict(zip(source.rules, source.typical, strict=True))
    own = tuple(filter(ids.__contains__, _items_back(before.own, after.own, now.own)))
    retired = tuple(rule for rule in _items_back(before.retired, after.retired, now.retired) if rule not in ids)
    result = assembled(source.table, source.recipe, list(ids), ids, labels, typical)
    return replace(result, own=own, retired=retired, calibration=source.calibration, changed=source.changed)


def _stated_back(*states: Stated) -> Stated:
    def back(name: str) -> dict[str, Any]:
        before, after, now = (getattr(each, name) for each in states)
        return _back(before, after, now)

    before, after, now = (
        {(name, id): way for name, own in each.filings.items() for id, way in own.items()} for each in states
    )
    filings: dict[str, dict[str, bool]] = {}
    for (name, id), way in _back(before, after, now, lambda key: key[1]).items():
        filings.setdefault(name, {})[id] = way
    revived = tuple(sorted(_items_back(*(each.revived for each in states))))
    namespace = states[0 if states[1].namespace == states[2].namespace else 2].namespace
    return Stated(back("made"), back("parents"), back("retired"), revived, filings, namespace)


def _named_in(stated: Stated) -> set[str]:
    lists = [*stated.parents.values(), *stated.filings.values(), *(each.above for each in stated.retired.values())]
    successors = filter(None, (each.successor for each in stated.retired.values()))
    return {*stated.parents, *stated.retired, *successors, *(id for own in lists for id in own)}


def _circles(model: AnyTaxonomy) -> set[frozenset[str]]:
    return {frozenset(model.ids[each] for each in circle) for circle in getattr(model, "circles", ())}
