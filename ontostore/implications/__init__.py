"""The rules in an ontology's rows. They do not depend on how its lattice was pruned."""

from collections.abc import Iterable
from itertools import islice

from ontostore.conditions.evaluation import meets
from ontostore.errors import InputError, TooLargeError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.implications.associations import cover_rules
from ontostore.implications.basis import canonical_basis
from ontostore.implications.concluding import concluding
from ontostore.implications.fitting import WHOLE_STEPS, commonest
from ontostore.implications.limits import MAX_RULES, SECONDS, Limits, PastLimitError
from ontostore.kinds.lattice.algorithms.options import asked_pruning, check_positive, check_time_limit
from ontostore.model.answers import Implication
from ontostore.model.condition import Condition
from ontostore.model.context import Context, bits_of
from ontostore.model.scaling import Scaling
from ontostore.prepare import apply_scaling, fit_scaling
from ontostore.text.formatting import counted
from ontostore.text.names import places_of


class Rules(list[Implication]):
    """The surest first, then the commonest, then the simplest. If a `min_support` had to be chosen, `notes` says so."""

    def __init__(self, found: Iterable[Implication], min_support: int, notes: Iterable[str] = ()) -> None:
        super().__init__(found)
        self.sort(key=lambda rule: (-rule.confidence, -rule.support, len(rule.premise), rule.premise, rule.conclusion))
        self.min_support, self.notes = min_support, list(notes)


def rules(
    model: Hierarchy,
    min_confidence: float | None = None,
    min_support: int | str | None = None,
    max_rules: int | None = None,
    time_limit: float | None = None,
    then: str | None = None,
) -> Rules:
    """The canonical basis; or, given a confidence, its implications that have objects, then the associations.

    With `then`, a few short rules that conclude the values of that column.
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"{option('min_confidence')} must be from 0 to 1, such as 0.9, not {min_confidence:g}.")
    check_positive("max_rules", max_rules)
    check_time_limit(time_limit)
    context, scaling = _context(model)
    objects = len(context.objects)
    asked = asked_pruning(min_support, objects).min_support
    limits = Limits(max_rules or MAX_RULES, time_limit or SECONDS)
    if then is not None:
        confidence = 1 if min_confidence is None else min_confidence
        return Rules(_concluding(model, context, scaling, then, confidence, asked, limits), asked)

    def search(support: int, limits: Limits) -> list[Implication]:
        exact = canonical_basis(context, support, limits)
        return exact if min_confidence is None else exact + cover_rules(context, min_confidence, support, limits)

    support = max(asked, int(min_confidence is not None))
    is_automatic = min_support is None and max_rules is None and time_limit is None
    limits = Limits(steps=WHOLE_STEPS) if is_automatic else limits
    try:
        return Rules(search(support, limits._replace(concepts=max(limits.concepts, model.counts.concepts))), support)
    except PastLimitError as past:
        cause, keyword = str(past), past.keyword
    support, found = commonest(search, support, objects, limits)
    if support > objects or not is_automatic:
        advice = option("min_support", support) if support <= objects else f"a higher {option('min_support')}"
        raise TooLargeError(f"{cause}. Try {advice}{f', or raise {option(keyword)}' if keyword else ''}.")
    note = (
        f"There are too many rules to search for all, so these are the ones with a support of at least "
        f"{counted(support, 'object')}. Choose another with {option('min_support')}, "
        f"or ask about one column with {option('then')}."
    )
    return Rules(found, support, [note])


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
    if column and column.kind == "text" and not values:
        raise InputError(f"Column {name!r} is text, whose words give no attributes here. Choose another column.")
    if column and column.words:
        tests = {word: Condition(name, column.kind, (word,)) for word in column.words}
        values = {f"{name}={word}": bits_of(meets(column, test)) for word, test in tests.items()}
    known = bits_of(~column.missing) if column else context.extent_bits([])
    values = {value: bits for value, bits in values.items() if bits}
    found = list(islice(concluding(premises, values, known, min_confidence, support, limits), limits.max_rules + 1))
    if len(found) > limits.max_rules:
        raise TooLargeError(
            f"There are more than {limits.max_rules:,} such rules. "
            f"Try a higher {option('min_support')}, or raise {option('max_rules')}."
        )
    return found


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
