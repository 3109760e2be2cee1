"""Other rows, learning afresh and merging, for any taxonomy. What people made stays as it is."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from ontostore.errors import InputError
from ontostore.kinds.taxonomy import assembling
from ontostore.kinds.taxonomy.made.grafting import grafts
from ontostore.kinds.taxonomy.made.model import AnyTaxonomy, MadeTaxonomy, combined, parts_of
from ontostore.kinds.taxonomy.made.stated import Stated
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.model.recipe import MOST_CONCEPTS, Recipe
from ontostore.model.sets import Array
from ontostore.model.table import Table
from ontostore.model.vocabulary import Vocabulary


def imported(vocabulary: Vocabulary, table: Table, recipe: Recipe) -> MadeTaxonomy:
    top = assembling.assembled(table, recipe, [()], {}, {})
    return MadeTaxonomy.of(top, vocabulary, Stated(namespace=vocabulary.namespace))


def with_filings_of(stated: Stated, table: Table) -> Stated:
    """A later object of the same name must not be filed where a removed one was."""
    names = set(table.objects) if stated.filings else ()
    return structs.replace(stated, filings={name: own for name, own in stated.filings.items() if name in names})


def refiled(earlier: AnyTaxonomy, table: Table, came_from: Array) -> AnyTaxonomy:
    rules, vocabulary, stated = parts_of(earlier)
    return combined(assembling.refiled(rules, table, came_from), vocabulary, with_filings_of(stated, table))


def relearnt(earlier: AnyTaxonomy, table: Table, kept: Sequence[int]) -> AnyTaxonomy:
    """Below an imported top nothing is learnt. Concepts grow below those that people made and filed objects in."""
    if isinstance(earlier, Taxonomy):
        return assembling.learnt(table, earlier.recipe, earlier, kept)
    old, vocabulary, stated = parts_of(earlier)
    staying = {earlier.among_rules[each] for each in kept if each in earlier.among_rules}
    staying |= {number for number, rule in enumerate(old.rules) if rule in old.own or not rule}
    is_learnt = [not earlier.is_made(id) and id not in stated.parents for id in old.ids]
    if vocabulary and all(number in staying for number, learnt in enumerate(is_learnt) if learnt):
        ids, labels = ({old.rules[each]: own[each] for each in sorted(staying)} for own in (old.ids, old.labels))
        rules = replace(assembling.assembled(table, old.recipe, list(ids), ids, labels), own=old.own)
    else:
        rules = assembling.learnt(table, old.recipe, old, sorted(staying - {0}))
    still = {old.ids[each] for each in staying}
    parents = {id: own for id, own in stated.parents.items() if earlier.is_made(id) or id in still}
    bare = MadeTaxonomy.of(rules, vocabulary, structs.replace(stated, parents=parents))

    grown = grafts(bare, {*rules.rules, *old.retired}, MOST_CONCEPTS - len(rules.rules))
    ids, labels = (dict(zip(rules.rules, own, strict=True)) for own in (rules.ids, rules.labels))
    later = assembling.assembled(table, old.recipe, [*ids, *grown], ids, labels)
    parents |= {id: (grown[rule],) for id, rule in zip(later.ids, later.rules, strict=True) if rule in grown}
    later = replace(later, own=rules.own, retired=old.retired, calibration=rules.calibration)
    return combined(later, vocabulary, structs.replace(stated, parents=parents))


def merged(ours: AnyTaxonomy, theirs: AnyTaxonomy, table: Table) -> AnyTaxonomy:
    """Where both have stated something of one concept, the first prevails."""
    (rules, vocabulary, own), (other_rules, other_vocabulary, other) = parts_of(ours), parts_of(theirs)
    if vocabulary and other_vocabulary and vocabulary != other_vocabulary:
        raise InputError(
            "they hold different imported vocabularies, and an ontology gives back the triples of one file. Link them "
            "with `match`, or import one file that has both."
        )
    rules = assembling.merged(rules, other_rules, table)
    retired = {id: each for id, each in other.retired.items() if id not in rules.ids} | own.retired
    filings = {name: other.filings.get(name, {}) | own.filings.get(name, {}) for name in other.filings | own.filings}
    revived, namespace = tuple(sorted({*own.revived, *other.revived})), own.namespace or other.namespace
    stated = Stated(other.made | own.made, other.parents | own.parents, retired, revived, filings, namespace)
    if clash := next((id for id in rules.ids if id in retired), None):
        raise InputError(f"the first has retired the concept {clash[:8]}, and the second has a rule for it.")
    return combined(rules, vocabulary or other_vocabulary, stated)
