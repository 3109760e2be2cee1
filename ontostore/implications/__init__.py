"""The rules in an ontology's rows. They do not depend on how its lattice was pruned."""

from itertools import islice

from ontostore.errors import InputError, TooLargeError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.implications.associations import cover_rules
from ontostore.implications.basis import canonical_basis
from ontostore.implications.concluding import concluding
from ontostore.implications.limits import MAX_RULES, SECONDS, Limits
from ontostore.kinds.lattice.algorithms import build_lattice
from ontostore.kinds.lattice.algorithms.options import asked_pruning, check_positive
from ontostore.model.answers import Implication
from ontostore.model.context import Context, bits_of
from ontostore.model.scaling import Scaling
from ontostore.prepare import apply_scaling, fit_scaling
from ontostore.text.names import places_of


def rules(
    model: Hierarchy,
    min_confidence: float | None = None,
    min_support: int | str = 0,
    max_rules: int | None = None,
    time_limit: float | None = None,
    then: str | None = None,
) -> list[Implication]:
    """The canonical basis; or, given a confidence, its implications that have objects, then the associations.

    With `then`, a few short rules that conclude the values of that column.
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"{option('min_confidence')} must be from 0 to 1, such as 0.9, not {min_confidence:g}.")
    check_positive("max_rules", max_rules)
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"{option('time_limit')} must be a number of seconds above 0, not {time_limit:g}.")
    context, scaling = _context(model)
    asked = asked_pruning(min_support, len(context.objects)).min_support
    support = max(asked, int(min_confidence is not None))
    limits = Limits(max_rules or MAX_RULES, time_limit or SECONDS)
    if then is not None:
        return _ranked(
            _concluding(model, context, scaling, then, 1 if min_confidence is None else min_confidence, asked, limits)
        )
    inexact = [] if min_confidence is None else _associations(model, context, min_confidence, support, limits)
    return _ranked(canonical_basis(context, support, limits) + inexact)


def _associations(
    model: Hierarchy, context: Context, min_confidence: float, support: int, limits: Limits
) -> list[Implication]:
    if min_confidence == 1 or support > len(context.objects):
        return []
    pruned = model.pruned if isinstance(model, Closed) else None
    if pruned is None or pruned.aoc or pruned.min_support > support:
        try:
            model = build_lattice(context, min_support=support)
        except TooLargeError:
            fits = pruned is not None and pruned.min_support > support
            advice = (
                option("min_support", pruned.min_support) if pruned and fits else f"a higher {option('min_support')}"
            )
            raise TooLargeError(f"These rules are read off a lattice that is too large. Try {advice}.") from None
    assert isinstance(model, Closed)
    return cover_rules(model, min_confidence, support, limits)


def _concluding(
    model: Hierarchy, context: Context, scaling: Scaling, then: str, min_confidence: float, support: int, limits: Limits
) -> list[Implication]:
    table = model.table
    columns = {column.name: column for column in filter(None, (table.label, *table.columns))} if table else {}
    names = list(columns or context.attributes)
    name = names[places_of("column", [then], names)[0]]
    premises, values = dict[str, int](), dict[str, int]()
    for number, attribute in enumerate(scaling.attributes):
        (values if attribute.condition.column == name else premises)[attribute.name] = context.extent_bits([number])
    column = columns.get(name)
    if column and column.kind == "category":
        values = {f"{name}={level}": bits_of(column.values == code) for code, level in enumerate(column.levels)}
    known = bits_of(~column.missing) if column else context.extent_bits([])
    values = {value: bits for value, bits in values.items() if bits}
    found = list(islice(concluding(premises, values, known, min_confidence, support, limits), limits.max_rules + 1))
    if len(found) > limits.max_rules:
        raise TooLargeError(
            f"There are more than {limits.max_rules:,} such rules. "
            f"Try a higher {option('min_support')}, or raise {option('max_rules')}."
        )
    return found


def _ranked(found: list[Implication]) -> list[Implication]:
    """The surest first, then the commonest, then the simplest."""
    return sorted(
        found, key=lambda rule: (-rule.confidence, -rule.support, len(rule.premise), rule.premise, rule.conclusion)
    )


def _context(model: Hierarchy) -> tuple[Context, Scaling]:
    if isinstance(model, Closed):
        return model.crosses, model.meanings
    if model.table is None:
        raise InputError(
            "Rules are about attributes, and this approximate ontology has only objects and their neighbours. "
            "Ask for the rules of one that was made from a table or a context."
        )
    scaling = fit_scaling(model.table, model.recipe)
    return apply_scaling(model.table, scaling), scaling
