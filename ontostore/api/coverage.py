"""Which of a taxonomy's concepts each object is in, and the crosses that those leave unexplained."""

import csv
import io
from collections.abc import Iterator

from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kinds.taxonomy.factors import left_over
from ontostore.kinds.taxonomy.made.model import AnyTaxonomy, parts_of
from ontostore.model.answers import Coverage
from ontostore.text.formatting import counted, listed, safe_cell


def coverage_of(model: Hierarchy) -> Coverage:
    if not isinstance(model, AnyTaxonomy):
        raise InputError(f"Only a taxonomy has factors, and this is {model.noun}. Make one with `factors`.")
    rules = parts_of(model)[0]
    (left, crosses), names = left_over(rules.rules, rules.table, rules.recipe), list(rules.objects)
    held = [[id for id in own if id != rules.ids[0]] for own in rules.homes.lists(rules.ids)]
    unexplained = {name: own for name, own in zip(names, left.rows.lists(left.attributes), strict=True) if own}
    return Coverage(crosses, crosses - len(left.rows.members), dict(zip(names, held, strict=True)), unexplained)


def coverage_lines(found: Coverage, most: int) -> Iterator[str]:
    """It names the exceptions of that many objects, those with the most first."""
    if found.covered == found.crosses:
        yield f"The factors cover all {found.crosses:,} crosses."
        return
    left, owners = found.crosses - found.covered, sorted(found.left_over, key=lambda name: -len(found.left_over[name]))
    yield f"The factors cover {found.covered:,} of {found.crosses:,} crosses, and leave {left:,} over:"
    yield from (f"  {name}: {listed(found.left_over[name])}" for name in owners[:most])
    if len(owners) > most:
        yield f"  and those of {counted(len(owners) - most, 'more object')}"


def coverage_table(found: Coverage, curated: Curated[Hierarchy]) -> bytes:
    """As CSV, with a row for each factor of an object, and for each cross that is left over."""
    labels = dict(zip(curated.model.ids, curated.labels, strict=True))
    rows = [("object", "factor", "factor id", "left over")]
    for name, ids in found.objects.items():
        own = [(name, labels[id], id, "") for id in ids] + [
            (name, "", "", each) for each in found.left_over.get(name, ())
        ]
        rows += own or [(name, "", "", "")]
    csv.writer(text := io.StringIO()).writerows(map(safe_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")
