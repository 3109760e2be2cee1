"""From rules and rows to a taxonomy: its order, its members and its words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from ontostore.classify.holding import counts_of
from ontostore.conditions.rules import Rule, canonical
from ontostore.conditions.syntax import rule_text
from ontostore.kinds.taxonomy.calibration import calibration_for
from ontostore.kinds.taxonomy.learn import learn_rules
from ontostore.kinds.taxonomy.members import members_of
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.kinds.taxonomy.naming import labels_of
from ontostore.kinds.taxonomy.order import display_order, facet_heads, parents_of
from ontostore.kinds.taxonomy.typical import Typical, sample_size, typical_of
from ontostore.model.condition import Condition
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, reversed_matches
from ontostore.model.table import Table
from ontostore.prepare import take_rows
from ontostore.progress import report
from ontostore.text.names import id_of, unused_id
from ontostore.text.spellings import likeness

_FEW = 0.01  # of the rows


def assembled(
    table: Table,
    recipe: Recipe,
    rules: Sequence[Rule],
    ids: Mapping[Rule, str],
    labels: Mapping[Rule, str],
    typical: Mapping[Rule, Typical] | None = None,
) -> Taxonomy:
    """The rules must be distinct, and include the top's. One without an id gets the hash of its text."""
    report("Filing the rows")
    counts = counts_of(members_of(rules, table)).tolist()
    order = display_order(rules, counts)
    rules, taken = [rules[position] for position in order], set(ids.values())
    report("Naming concepts")
    return Taxonomy(
        table,
        recipe,
        rules,
        [ids.get(rule) or unused_id(id_of(f"rule {rule_text(rule)}"), taken) for rule in rules],
        labels_of(rules, table, recipe, labels),
        typical_of(rules, table, recipe, typical),
        parents_of(rules),
        np.array(counts, np.int32)[order],
    )


def learnt(
    table: Table,
    recipe: Recipe,
    earlier: Taxonomy | None = None,
    kept: Sequence[int] = (),
    notes: list[str] | None = None,
) -> Taxonomy:
    """An earlier taxonomy's `kept` concepts stay, as do those that a curator wrote. Its retired ones stay away."""
    if earlier is None:
        return _finished(assembled(table, recipe, learn_rules(table, recipe, notes=notes), {}, {}), (), ())
    staying = [number for number, rule in enumerate(earlier.rules) if number in kept or rule in earlier.own]
    ids = {earlier.rules[each]: earlier.ids[each] for each in staying}
    # A facet's head stays the same concept while its values come and go.
    heads = {rule: ids.pop(rule) for rule in earlier.heads if rule in ids and rule not in earlier.own}
    rules = learn_rules(table, recipe, kept=ids, banned=earlier.retired, notes=notes)
    followed = {rule[0].column for rule in facet_heads(rules) if rule not in ids}
    ids |= {rule: id for rule, id in heads.items() if rule[0].column not in followed}
    rules = list(dict.fromkeys([*rules, *ids]))
    labels = {rule: label for rule, label in zip(earlier.rules, earlier.labels, strict=True) if rule in rules}
    return _finished(assembled(table, recipe, rules, ids, labels), earlier.own, earlier.retired)


def _respelt(taxonomy: Taxonomy, table: Table) -> Taxonomy:
    """A rule that asks for `Red` means `red` in a table that spells it so, unless the recipe keeps the two apart."""
    words = {each.name: each.words for each in table.columns if not taxonomy.recipe.column(each.name).exact}

    def spelt(condition: Condition) -> Condition:
        present = words.get(condition.column, ())
        alike = {likeness(word): word for word in present} if set(condition.values).difference(present) else {}
        values = (each if each in present else alike.get(likeness(each), each) for each in condition.values)
        return structs.replace(condition, values=tuple(values))

    rules, own, retired = (
        [canonical(map(spelt, rule)) for rule in each] for each in (taxonomy.rules, taxonomy.own, taxonomy.retired)
    )
    is_distinct = len(set(rules)) == len(rules)
    return replace(taxonomy, rules=rules, own=tuple(own), retired=tuple(retired)) if is_distinct else taxonomy


def refiled(earlier: Taxonomy, table: Table, came_from: Array) -> Taxonomy:
    """After a change of few rows, the calibration stays, and so do the traits that such a change cannot have moved."""
    respelt, goes_to = _respelt(earlier, table), reversed_matches(came_from, len(earlier.objects))
    ids = dict(zip(respelt.rules, earlier.ids, strict=True))
    labels = {rule: label for rule, label in zip(earlier.rules, earlier.labels, strict=True) if rule in ids}
    new, gone = came_from < 0, goes_to < 0
    changed = earlier.changed + max(int(new.sum()), int(gone.sum()))
    is_alike = respelt.rules == earlier.rules and table.schema.columns == earlier.table.schema.columns
    if not is_alike or changed > _FEW * len(table.objects):
        return _finished(assembled(table, earlier.recipe, respelt.rules, ids, labels), respelt.own, respelt.retired)
    touched = sum(
        counts_of(members_of(earlier.rules, take_rows(rows, np.flatnonzero(chosen))))
        for rows, chosen in ((table, new), (earlier.table, gone))
    )
    lasting = (touched == 0) | (earlier.sizes > sample_size(len(earlier.rules)))
    typical = {
        rule: own._replace(examples=tuple(examples))
        for rule, own, lasts in zip(earlier.rules, earlier.typical, lasting, strict=True)
        if lasts and -1 not in (examples := goes_to[list(own.examples)].tolist())
    }
    model = assembled(table, earlier.recipe, earlier.rules, ids, labels, typical)
    return replace(model, own=earlier.own, retired=earlier.retired, calibration=earlier.calibration, changed=changed)


def merged(ours: Taxonomy, theirs: Taxonomy, table: Table) -> Taxonomy:
    """The concepts of both, less those of the second that the first has retired."""
    theirs, ids = _respelt(theirs, table), dict(zip(ours.rules, ours.ids, strict=True))
    for rule, id in zip(theirs.rules, theirs.ids, strict=True):
        if rule not in ids and rule not in ours.retired:
            ids[rule] = unused_id(id, ids.values())
    own = tuple(rule for rule in ids if rule in ours.own + theirs.own)
    retired = tuple(rule for rule in dict.fromkeys(ours.retired + theirs.retired) if rule not in ids)
    labels = dict(zip(ours.rules, ours.labels, strict=True))
    return _finished(assembled(table, ours.recipe, list(ids), ids, labels), own, retired)


def _finished(model: Taxonomy, own: tuple[Rule, ...], retired: tuple[Rule, ...]) -> Taxonomy:
    return replace(
        model, own=own, retired=retired, calibration=calibration_for(model.table, model.recipe, own, retired)
    )
