"""The next version of an ontology whose rows change."""

from msgspec.structs import replace

from ontostore.api.publishing import Draft
from ontostore.api.stored import StoredOntology
from ontostore.errors import InputError, option
from ontostore.evolve.drift import drift, drift_notes
from ontostore.evolve.identity import carried, inheriting
from ontostore.evolve.rows import NextRows
from ontostore.evolve.terms import deprecated
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.answers import Diff
from ontostore.model.curation import Curation
from ontostore.model.version import Origin, SizeOptions


class Updated(StoredOntology):
    """What `Store.update` gives: the new version or, if none was made, the one that stays."""

    changed = False  # whether a version was made
    preview: Diff | None = None  # of a dry run: what would change


def resized(stored: StoredOntology, min_support: int | str | None, max_concepts: int | None) -> SizeOptions:
    """The size options of a stored version, with those given now in their place."""
    asked = {"min_support": min_support, "max_concepts": max_concepts}
    given = {key: value for key, value in asked.items() if value is not None}
    if given and stored.header.pruning is None:
        raise InputError(f"{option('min_support')} and {option('max_concepts')} apply only to lattices here.")
    return replace(stored.origin.size_options, **given)


def with_rows(base: StoredOntology, rows: NextRows, origin: Origin, size: SizeOptions, relearn: bool = False) -> Draft:
    """The rows in the concepts that exist or, with `relearn`, in those learnt afresh beside the curated ones."""
    kind, earlier = kind_named(base.kind), base.curated
    model, successors = kind.refile(earlier.model, rows.data, rows.came_from, size), dict[str, str]()
    if relearn:
        curated = earlier.curation.words.keys() & model.ids if model.lasting else carried(earlier, model)[0].words
        kept = sorted({model.numbers[id] for id in curated} - {0, model.empty_bottom or 0})
        model, successors = inheriting(Curated(model, earlier.curation), kind.relearn(model, rows.data, kept, size))
    found = drift(earlier, model, rows.came_from)
    origin = replace(origin, based_on=(base.reference,), size_options=size)
    return Draft(model, origin, rows.notes + drift_notes(found), successors=successors, drift=found)


def preview(base: StoredOntology, draft: Draft) -> Curated[Hierarchy]:
    """A draft under the words that it would get."""
    earlier = base.curated
    gone = {each.concept: each for each in deprecated(0, earlier, draft.model, draft.successors)}
    terms = earlier.curation.terms if draft.model.lasting else carried(earlier, draft.model)[0].terms
    return Curated(draft.model, Curation(terms, gone))
