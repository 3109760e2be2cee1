"""One approximate ontology from two. It is learnt from the rows of both, around the concepts that have words."""

import numpy as np

from ontostore.hierarchy.curated import Curated
from ontostore.kinds.approximate.changed_rows import refiled
from ontostore.kinds.approximate.learn import build
from ontostore.kinds.approximate.matrices import family_of, sizes
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.model.objects import PLAINLY_THE_SAME, shared_objects
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Table


def merged(
    ours: Curated[ApproximateOntology], theirs: Curated[ApproximateOntology], table: Table
) -> ApproximateOntology:
    """The table has our rows, followed by those of theirs that we lack."""
    model, count, rows = ours.model, len(ours.model.objects), np.arange(len(table.objects))
    here, there = shared_objects(model.objects, theirs.model.objects)
    their_places = np.full(len(rows), -1)
    their_places[here] = there - count
    their_places[count:] = np.delete(np.arange(len(theirs.model.objects)), there - count)
    our_sets, our_values = _curated(ours, table, np.where(rows < count, rows, -1))
    their_sets, their_values = _curated(theirs, table, their_places)
    lasting = Sets.of(our_sets.lists() + their_sets.take(_further(our_sets, their_sets, their_places >= 0)).lists())
    values = our_values + their_values
    return build(
        table, None, model.recipe, model.method, model.strict, checked=False, lasting=lasting, kept_values=values
    )


def _curated(side: Curated[ApproximateOntology], table: Table, came_from: Array) -> tuple[Sets, list[tuple[str, ...]]]:
    """What the concepts with words come to among all the rows."""
    model = side.model
    kept = [number for number, id in enumerate(model.ids[:-1]) if number and id in side.curation.words]
    return (refiled(model, table, came_from) if kept else model).made_from(kept)


def _further(ours: Sets, theirs: Sets, is_theirs: Array) -> Array:
    """Their sets, less those that are plainly one of ours, both among all the rows and among their own."""
    first, second = (family_of(each, len(is_theirs)) for each in (ours, theirs))
    overlap = np.ones((len(ours), len(theirs)))
    for rows in (np.arange(len(is_theirs)), np.flatnonzero(is_theirs)):
        one, other = first[:, rows], second[:, rows]
        common = (one @ other.T).toarray()
        overlap = np.minimum(overlap, common / np.maximum(sizes(one)[:, None] + sizes(other) - common, 1))
    is_further = np.ones(len(theirs), bool)
    while overlap.max(initial=0) >= PLAINLY_THE_SAME:
        own, their = np.unravel_index(overlap.argmax(), overlap.shape)
        is_further[their], overlap[own], overlap[:, their] = False, 0, 0
    return np.flatnonzero(is_further)
