"""The next version of an ontology whose rows change."""

import dataclasses
from collections.abc import Callable, Collection, Iterable

from msgspec.structs import astuple, replace

from ontostore.api.coverage import coverage_lines, coverage_of
from ontostore.api.publishing import Draft, publish_after
from ontostore.api.sources import FileOptions, read_later
from ontostore.api.stored import Rows, StoredOntology
from ontostore.errors import InputError, option
from ontostore.evolve.diff import diff
from ontostore.evolve.drift import drift, drift_notes
from ontostore.evolve.dropped_columns import (
    defined_by,
    recipe_without,
    schema_without,
    table_without,
    with_stored_columns,
)
from ontostore.evolve.identity import carried, inheriting
from ontostore.evolve.rows import NextRows
from ontostore.evolve.terms import deprecated, has_concept, spelt_for
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.answers import Diff
from ontostore.model.context import Context
from ontostore.model.table import Table
from ontostore.model.version import Origin, SizeOptions
from ontostore.prepare.contexts import as_table
from ontostore.read.names import ColumnFinder
from ontostore.store.repository import Repository


class Updated(StoredOntology):
    """What `Store.add` and `Store.update` give: the new version or, if none was made, the one that stays."""

    changed = False  # whether a version was made
    preview: Diff | None = None  # of a dry run: what would change


def resized(stored: StoredOntology, min_support: int | str | None, max_concepts: int | None) -> SizeOptions:
    """The size options of a stored version, with those given now in their place."""
    asked = {"min_support": min_support, "max_concepts": max_concepts}
    given = {key: value for key, value in asked.items() if value is not None}
    if given and stored.header.pruning is None:
        raise InputError(f"{option('min_support')} and {option('max_concepts')} apply only to lattices here.")
    return replace(stored.origin.size_options, **given)


def rows_without(
    base: StoredOntology, source: Rows, ignore: Iterable[str], reading: FileOptions
) -> tuple[Context | Table, list[str]]:
    """The rows to relearn from, and the columns to ignore by the names that they have, whether stored or new."""
    model, find = base.model, ColumnFinder(base.model.schema.names)
    if not isinstance(model.data, Table):
        raise InputError(f"{base.reference} has no columns, so {option('ignore')} does not apply. Change its file.")
    names = list(dict.fromkeys(find.get(name) or name for name in ignore))
    stored = [name for name in names if find.get(name)]
    if not (schema := schema_without(model.schema, stored)).columns:
        raise InputError(f"That would leave {base.name} no column. To remove the whole ontology, use `drop`.")
    rows = source
    if not isinstance(rows, Context | Table):
        rows = read_later(rows, schema, recipe_without(model.recipe, names), "relearn", reading)
    known = ColumnFinder(as_table(rows).schema.names)
    names = [find.get(name) or known[name] for name in names]
    return rows if rows is model.data else table_without(as_table(rows), names), names


def with_rows(
    base: StoredOntology,
    rows: NextRows,
    origin: Origin,
    size: SizeOptions,
    relearn: bool = False,
    dropped: Collection[str] = (),
    extended: Hierarchy | None = None,
) -> Draft:
    """The rows in the concepts that exist or, with `relearn`, in those learnt afresh beside the curated ones.

    `extended` is the base's model, made ready for these rows.
    """
    kind, earlier, data = kind_named(base.kind), base.curated, rows.data
    if dropped and earlier.model.table:
        data = with_stored_columns(as_table(data), earlier.model.table, rows.came_from)
    model, successors = kind.refile(extended or earlier.model, data, rows.came_from, size), dict[str, str]()
    if relearn:
        curated = earlier.curation.words.keys() & model.ids if model.lasting else carried(earlier, model)[0].words
        kept = sorted({model.numbers[id] for id in curated} - {0, model.empty_bottom or 0})
        # In a lattice they only hold the cuts of their columns.
        kept = [each for each in kept if not (model.lasting and defined_by(model, each, dropped))]
        learnt = kind.relearn(_to_learn_without(model, dropped), rows.data, kept, size)
        model, successors = inheriting(Curated(model, earlier.curation), learnt)
    found = drift(earlier, model, rows.came_from)
    origin = replace(origin, based_on=(base.reference,), size_options=size)
    notes = rows.notes + drift_notes(found, model)
    notes += (
        coverage_lines(coverage_of(model), 5) if model.recipe.taxonomy.cover and isinstance(model, Editable) else ()
    )
    return Draft(model, origin, notes, successors=successors, drift=found)


def _to_learn_without(model: Hierarchy, names: Collection[str]) -> Hierarchy:
    """With a recipe that ignores those columns, and none of a curator's rules that test them."""
    if not names:
        return model
    recipe = recipe_without(model.recipe, names)
    return model.ignoring(recipe, names) if isinstance(model, Editable) else dataclasses.replace(model, recipe=recipe)  # type: ignore[type-var]


def curation_lost(earlier: Curated[Hierarchy], later: Hierarchy) -> list[str]:
    """The labels of the concepts that have a curator's words or rule, and that the later ontology lacks."""
    model = earlier.model
    if not model.lasting:
        terms = [term for term in earlier.curation.terms if term.words and has_concept(model, term)]
        lost = {term.concept for term in spelt_for(later, model, terms) if not has_concept(later, term)}
    else:
        lost = {id for id in earlier.curation.words if id not in later.numbers}
        if isinstance(model, Editable) and isinstance(later, Editable):
            dropped = set(model.own_rules).difference(later.own_rules)
            lost |= {model.ids[each] for each in model.ruled if model.rule_text(each) in dropped}
    return [earlier.concept_at(number).label for number in sorted(model.numbers[id] for id in lost & {*model.numbers})]


def _preview(base: StoredOntology, draft: Draft) -> Curated[Hierarchy]:
    """A draft under the words that it would get."""
    earlier = base.curated
    gone = {each.concept: each for each in deprecated(0, earlier, draft.model, draft.successors)}
    terms = earlier.curation.terms if draft.model.lasting else carried(earlier, draft.model)[0].terms
    return Curated(draft.model, dataclasses.replace(earlier.curation, terms=terms, gone=gone))


def changes_nothing(base: StoredOntology, draft: Draft) -> bool:
    """Whether learning from the same rows has found the concepts that were there."""
    old, new = base.model, draft.model
    is_alike = (old.recipe, old.schema, old.weights, old.counts) == (new.recipe, new.schema, new.weights, new.counts)
    return is_alike and not any(astuple(diff(base.curated, _preview(base, draft))))


def carried_out(
    repository: Repository,
    base: StoredOntology,
    make: Callable[[StoredOntology], Draft | StoredOntology],
    message: str | None,
    pinned: bool,
    dry_run: bool,
) -> Updated:
    if dry_run:
        draft = make(base)
        result = Updated(repository, base.graph, draft.notes, draft.drift)
        result.preview = diff(base.curated, _preview(base, draft) if isinstance(draft, Draft) else base.curated)
    else:
        stored = publish_after(repository, base, make, message, pinned=pinned)
        result = Updated(repository, stored.graph, stored.notes, stored.drift)
        result.changed = stored.drift is not None
    return result
