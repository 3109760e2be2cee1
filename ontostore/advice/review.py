"""What deserves a curator's look: objects that seem misplaced, concepts that blur or swell, and faults."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from ontostore.advice.faults import Faults
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Suggestion
from ontostore.model.findings import Large, Misfiled, Overlapping, Review, Unfiled
from ontostore.prepare import take_rows

_LIKELY = 0.4  # the confidence in another concept from which an object is suspect,
_FAR_LESS = 0.5  # if its own has less than this share of that
_MOST_SUGGESTED_FOR = 10_000  # unfiled objects
_OVERLAP, _LEAST_SHARED = 0.5, 3
_LARGE, _TIMES_USUAL = 40, 3


def review(curated: Curated[Hierarchy]) -> Review:
    """Objects are judged only where people file them. In a lattice, concepts overlap by design."""
    faults, model = Faults(curated), curated.model
    filed = cast(Curated[Stating], curated) if isinstance(model, Stating) and len(model.objects) else None
    return Review(
        _misfiled(filed, faults) if filed else [],
        list(_unfiled(curated, filed)) if model.is_outline else [],
        _overlaps(model, faults) if model.is_outline else [],
        _large(model, faults) if model.is_outline else [],
        faults.circles(),
        faults.orphans(),
        faults.clashing_labels(),
        faults.unlabelled(),
        faults.labels_without_language(),
        faults.missing_translations(),
        faults.missing_definitions(),
    )


def _misfiled(curated: Curated[Stating], faults: Faults) -> list[Misfiled]:
    """A suggestion above or below an object's own concept is no contradiction."""
    from ontostore.classify.suggesting import Suggester

    model, found = curated.model, []
    for rows, suggested, own in Suggester.of(curated).second_opinions():
        filings, (first, confidence) = model.filings.take(rows), suggested.first
        below = (filings & first.with_reached(model.parents)).sizes > 0
        above = (first & filings.with_reached(model.parents)).sizes > 0
        suspect = (filings.sizes > 0) & ~below & ~above & (confidence >= _LIKELY) & (own < _FAR_LESS * confidence)
        for at in np.flatnonzero(suspect).tolist():
            # One of few members has few to resemble, and an only member none, which makes no mistake likelier.
            if company := model.sizes[filings[at]].min() - 1:
                named = list(map(faults.named, filings[at].tolist()))
                suggestion = suggested.of_row(at, curated.names_at)[0]
                if _is_refused(model, model.objects[rows[at]], suggestion):
                    continue
                finding = Misfiled(model.objects[rows[at]], named, round(float(own[at]), 4), suggestion)
                found.append(((own[at] + 0.05 / company) / confidence[at], finding.object, finding))
    return [finding for *_, finding in sorted(found)]


def _unfiled(curated: Curated[Hierarchy], filed: Curated[Stating] | None) -> Iterator[Unfiled]:
    model = curated.model
    rows = np.flatnonzero(model.homes.keeping(model.homes.members > 0).sizes == 0)
    count = min(len(rows), _MOST_SUGGESTED_FOR) if filed else 0
    if filed and model.table and count:
        from ontostore.classify.suggesting import Suggester

        suggested = Suggester.of(filed).suggest(take_rows(model.table, rows[:count]))
    for at, name in enumerate(model.object_names(rows)):
        found = suggested.of_row(at, curated.names_at) if at < count else []
        yield Unfiled(name, [each for each in found if filed and not _is_refused(filed.model, name, each)])


def _is_refused(model: Stating, name: str, suggestion: Suggestion) -> bool:
    return model.by_hand.get(name, {}).get(suggestion.id) is False


def _overlaps(model: Hierarchy, faults: Faults) -> list[Overlapping]:
    """Of concepts that have members of their own, since two parents of one child share that child's by design."""
    members = model.homes.keeping(model.homes.sizes[model.homes.owners] > 1).matrix(len(model.parents))
    pairs = (members.T @ members).tocoo()
    own = np.bincount(model.homes.members, minlength=len(model.parents))
    shares = pairs.data / (own[pairs.row] + own[pairs.col] - pairs.data)
    chosen = np.flatnonzero((pairs.row < pairs.col) & (pairs.data >= _LEAST_SHARED) & (shares >= _OVERLAP))
    return [
        Overlapping(
            (faults.named(pairs.row[each]), faults.named(pairs.col[each])),
            int(pairs.data[each]),
            round(float(shares[each]), 3),
        )
        for each in chosen[np.lexsort((-pairs.data[chosen], -shares[chosen]))].tolist()
    ]


def _large(model: Hierarchy, faults: Faults) -> list[Large]:
    own = np.bincount(model.homes.members, minlength=len(model.parents))[1:]
    usual = np.median(own[own > 0]) if np.count_nonzero(own) > 2 else 0
    large = np.flatnonzero(own >= max(_LARGE, _TIMES_USUAL * usual))
    ranked = large[np.argsort(-own[large], kind="stable")].tolist()
    return [Large(one.id, one.label, int(own[each])) for each in ranked for one in [faults.named(each + 1)]]
