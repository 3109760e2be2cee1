"""Rules as people type them: `gear=barbell & muscle=calves|quadriceps & weight>=2 & flies=no`.

A name that holds one of these signs stands in double quotes, with its own quotes doubled. A text is asked for its
words, as in `summary=mail|imap`, and a path for itself and all below it, as in `category=Garden > Tools`.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime

from ontostore.conditions.rules import Rule, canonical
from ontostore.errors import InputError, NotFoundError, not_found
from ontostore.model.condition import Condition
from ontostore.model.recipe import loosely
from ontostore.model.table import Column, Table
from ontostore.text.formatting import EPOCH, date_text, number_text
from ontostore.text.names import as_typed, clean_name
from ontostore.text.tokens import path_of, words_in

_QUOTED = r'"(?:[^"]|"")*"'
_SIGN = r"\s*(>=|<=|!=|[≥≤≠=<>])\s*"
_CONDITION = re.compile(rf"({_QUOTED}|.+?){_SIGN}(.*)", re.S)
_VALUE = re.compile(rf"\s*({_QUOTED}|[^|]*?)\s*(\||\Z)")
# A quote opens a name only where a name starts, so 12" needs no partner.
_QUOTED_OR_AND = re.compile(rf"(?:^|(?<=[=|&]))\s*{_QUOTED}|(\s&)(?=\s)")
_ANSWERS = {"yes": True, "no": False, "true": True, "false": False}
_HOW = "Write it like gear=barbell, muscle=calves|quadriceps, weight>=2, weight<100 or flies=no."


def rule_text(rule: Rule) -> str:
    return " & ".join(text for condition in rule for text in condition_texts(condition))


def condition_texts(condition: Condition) -> list[str]:
    """One text, or two for an interval with both ends."""
    column = _quoted(condition.column, '"=<>≤≥≠!|&')
    if condition.kind == "cross":
        return [f"{column}={'yes' if condition.yes else 'no'}"]
    if condition.values:
        return [f"{column}=" + "|".join(_quoted(value, '"|&') for value in condition.values)]
    text = date_text if condition.kind == "date" else number_text
    return [f"{column}{sign}{text(end)}" for sign, end in comparisons(condition)]


def comparisons(condition: Condition) -> list[tuple[str, float]]:
    """An interval as signs and bounds. One that was typed with `>`, `<=` or `=` comes back so."""
    found = []
    for end, sign, sign_before in ((condition.min, ">=", ">"), (condition.below, "<", "<=")):
        if end is not None:
            before = math.nextafter(end, -math.inf)
            follows = condition.kind == "number" and (before == 0 or len(repr(before)) + 3 < len(repr(end)))
            found.append((sign_before, before) if follows else (sign, end))
    if [sign for sign, _ in found] == [">=", "<="] and found[0][1] == found[1][1]:
        return [("=", found[0][1])]
    return found


def _quoted(name: str, signs: str) -> str:
    return name if name and set(signs).isdisjoint(name) else '"' + name.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


class UnseenValueError(NotFoundError):
    """No row has a value that a rule names."""

    def __init__(self, message: str, condition: Condition) -> None:
        super().__init__(message)
        self.condition = condition


def parse_rule(text: str | Iterable[str], table: Table, known: Iterable[Rule] = (), *, unseen: bool = False) -> Rule:
    """Read conditions that are joined by ` & `, or a list of such texts.

    Unless `unseen` ones are meant, a value must be one that a row has, or that one of the `known` rules names: a
    concept can outlive its members.
    """
    named = [condition for rule in known for condition in rule]
    texts = [text] if isinstance(text, str) else list(text)
    while True:
        try:
            return canonical(condition for each in texts for condition in _conditions(clean_name(each), table, named))
        except UnseenValueError as error:
            if not unseen:
                raise
            named.append(error.condition)


def _conditions(text: str, table: Table, named: list[Condition]) -> list[Condition]:
    cuts = [match.span(1) for match in _QUOTED_OR_AND.finditer(text) if match[1]]
    starts, stops = [0, *(stop for _, stop in cuts)], [*(start for start, _ in cuts), len(text)]
    parts = [text[start:stop].strip() for start, stop in zip(starts, stops, strict=True)]
    try:
        return [_condition(part, table, named) for part in parts if part]
    except InputError as error:
        try:  # as in genre=rock & roll
            return [_condition(text, table, named)]
        except InputError:
            raise error from None


def _condition(text: str, table: Table, named: list[Condition]) -> Condition:
    column, sign, rest = _split(text, table)
    if sign in ("!=", "≠"):
        raise InputError(f"A condition says what a value is, so {text!r} cannot be one. List the others, as in a=b|c.")
    if column.kind in ("number", "date"):
        return _interval(column, sign, rest)
    if sign != "=":
        raise InputError(f"Column {column.name!r} holds neither numbers nor dates, so {text!r} needs = for {sign}.")
    if column.kind == "cross":
        if rest.casefold() not in _ANSWERS:
            raise InputError(f"Column {column.name!r} is yes or no, and cannot be {rest!r}. Write =yes or =no.")
        return Condition(column.name, "cross", yes=_ANSWERS[rest.casefold()])
    asked = [value for each in named if each.column == column.name for value in each.values]
    step = table.schema.step_of(column.name)
    typed = []
    for match in _VALUE.finditer(rest):
        typed.append(_unquoted(match[1]))
        if not match[2]:
            break
    if column.kind == "text":  # One known word shows that it is no slip. The others may be forms for later rows.
        words = [as_held(each, column) for each in typed]
        if any(word in asked or word in column.vocabulary for word in words):
            asked += words
    try:
        return Condition(column.name, column.kind, tuple(value_meant(each, column, step, asked) for each in typed))
    except NotFoundError:
        if "|" not in step:
            raise
        return Condition(column.name, column.kind, (value_meant(rest, column, step, asked),))


def value_meant(typed: str, column: Column, step: str = ">", asked: Collection[str] = ()) -> str:
    """The category, tag, word or path that some row has, or that is among those `asked` for already."""
    if (value := as_held(typed, column, step)) in asked:  # which spares finding the words of every text
        return value
    known, what = (column.vocabulary, "word") if column.kind == "text" else (column.words, "value")
    try:
        return _matching(value, [*known, *asked], f"{column.name} {what}", str.casefold)
    except NotFoundError as error:
        if not value:
            raise
        raise UnseenValueError(str(error), Condition(column.name, column.kind, (value,))) from None


def as_held(typed: str, column: Column, step: str = ">") -> str:
    """A word in lower case, or a path in its one spelling. `step` is the file's own mark between levels."""
    if column.kind != "text":
        return path_of(typed, step) if column.kind == "path" else typed
    if (words := words_in(typed)) == [typed.lower()]:
        return words[0]
    each = rule_text(tuple(Condition(column.name, "text", (word,)) for word in words))
    advice = f"To ask for {'all of its words' if len(words) > 1 else 'its word'}, write {each}." if words else ""
    raise InputError(
        f"Column {column.name!r} is asked for single words, which hold only letters and digits, and {typed!r} is not "
        f"one. {advice}".strip()
    )


def _split(text: str, table: Table) -> tuple[Column, str, str]:
    columns = {column.name: column for column in table.columns}
    match = _CONDITION.fullmatch(text)
    if not (match and _unquoted(match[1]) in columns):
        # Without quotes, the longest name that fits: a column may be called "age<30".
        for name in sorted(filter(text.startswith, columns), key=len, reverse=True):
            if rest := re.fullmatch(f"{_SIGN}(.*)", text[len(name) :]):
                return columns[name], as_typed(rest[1]), rest[2]
    if not match:
        raise InputError(f"{text!r} is not a condition. {_HOW}")
    if not columns:
        raise InputError("A rule tests the columns of objects, and there are none yet. Give some with `add` first.")
    name = _unquoted(match[1])
    if name not in columns and name in table.schema.names:
        role = "names the objects" if name == table.schema.id else "is the label" if name == table.schema.label else ""
        raise InputError(f"Column {name!r} {role or 'is ignored'}, so no rule can use it. Choose another column.")
    return columns[_matching(name, list(columns), "column", loosely)], as_typed(match[2]), match[3]


def _matching(typed: str, names: list[str], what: str, folded: Callable[[str], str]) -> str:
    alike = {typed} if typed in names else {name for name in names if folded(name) == folded(typed)}
    if len(alike) != 1:
        raise not_found(what, typed, names)
    return alike.pop()


def _interval(column: Column, sign: str, text: str) -> Condition:
    try:
        if column.kind == "date":
            moment = datetime.fromisoformat(text)
            moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
            value = (moment - EPOCH).total_seconds()
            after = value + (86_400 if len(text) <= len("2024-01-31") else 1)
        else:
            value = float(text)
            after = math.nextafter(value, math.inf)
        if not math.isfinite(value) or not math.isfinite(after):
            raise ValueError
    except (ValueError, OverflowError):
        example = "a date such as 2024-01-31" if column.kind == "date" else "a number such as 2.5"
        raise InputError(f"Column {column.name!r} cannot be compared with {text!r}. Give {example}.") from None
    ends = {">=": (value, None), ">": (after, None), "<": (None, value), "<=": (None, after), "=": (value, after)}
    return Condition(column.name, column.kind, min=ends[sign][0], below=ends[sign][1])
