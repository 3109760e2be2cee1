"""Conditions and rules in a person's words: "barbell", "no backbone", "flipper length ≥ 207 mm"."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

import numpy as np

from ontostore.caching import kept
from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.rules import Rule
from ontostore.conditions.syntax import comparisons
from ontostore.conditions.topic_names import topic_name
from ontostore.model.condition import Condition
from ontostore.model.recipe import ColumnRecipe, Recipe
from ontostore.model.table import Column, Table
from ontostore.text.formatting import date_text, in_reading_order, number_text
from ontostore.text.grammar import affirmed, denied, is_plural, listed, predicate, words_of
from ontostore.text.names import clean_name
from ontostore.text.tokens import STEP

FACET_PREFIX = "by "
_UNITS = "mm|cm|km|ft|mg|kg|lbs?|oz|ml|ms|sec|hz|khz|mhz|ghz|kw|kwh|kcal|mph|kmh|kb|mb|gb|usd|eur|gbp|years|days|hours"
_UNIT = re.compile(rf"(.+?) ?[(\[]([^()\[\]]{{1,8}})[)\]]|(.+?)(?: in)? ((?i:{_UNITS})|(?<=\w{{3}} )[gm])")
# Values that say nothing without their column's name.
_VAGUE = re.compile(
    r"(very |extra |ab|ir|un)?(other|others|none|known|misc|mixed|both|all|any|some|yes|true|false|absent|present|norm|"
    r"normal|regular|standard|default|average|low|lower|medium|mid|middle|moderate|high|higher|upper|small|large|big|"
    r"short|long|light|heavy|good|bad|fair|poor|mild|severe|strong|weak|few|many|first|second|third|one|two|three|four|"
    r"five|six|never|rarely|sometimes|often|always|left|right|top|bottom|front|rear|positive|negative|variable)"
)
_GLOSS = re.compile(r" \([^()]*\)\Z")
_SIGNS = {">=": "≥", "<=": "≤"}
_NUMBER_WORDS = {">=": "at least ", ">": "above ", "<": "below ", "<=": "at most ", "=": ""}
_DATE_WORDS = {">=": "from", "<": "before"}
_FEW_NUMBERS = 8
_LONG_LIST = 30
_MOST_VALUES = 4  # in one name


class Wording:
    """The recipe gives better names. The table, if there is one, tells which values are clear without their column."""

    def __init__(self, recipe: Recipe, table: Table | None = None, leading: str | None = None) -> None:
        """The values of the `leading` column make the first level of a tree, and so have the first claim to a word."""
        self._leading = leading
        self._recipe, self._table = recipe, table
        self._columns = {column.name: column for column in table.columns} if table else {}
        self._spellings = table.schema.spellings if table else {}
        self._steps: dict[str, list[float]] = {}

    def column(self, name: str) -> str:
        """A column's name as words, without its unit."""
        return self._name_and_unit(name)[0]

    def amount(self, column: str, *numbers: float) -> str:
        """`207 mm`, or with two numbers `190 to 207 mm`."""
        unit = self._name_and_unit(column)[1]
        texts = [
            f"{number:,.0f}" if number % 1 == 0 and 1e4 <= abs(number) < 1e15 else number_text(number)
            for number in numbers
        ]
        if unit in ("$", "£", "€", "¥"):
            return " to ".join(unit + text for text in texts)
        return " to ".join(texts) + (unit if unit in ("", "%") else f" {unit}")

    def phrase(self, condition: Condition, *, in_full: bool = False, within: Rule = ()) -> str:
        """A condition in as few words as are clear alone. `in_full` always names the column.

        A topic is named as the rows write it that also meet `within`.
        """
        name = self.column(condition.column)
        if condition.kind == "cross":
            return self._answer(condition, affirmed)
        if condition.kind == "date":
            return f"{name} {self._period(condition)}"
        if condition.kind == "number":
            return self._comparison(condition)
        if group := self._group(condition):
            return f"{name}: {group}" if in_full else group
        if condition.kind == "text" or (condition.kind == "tags" and len(condition.values) > _MOST_VALUES):
            if in_full or not self._table or condition.column not in self._columns:
                return f"{name}: " * in_full + listed(condition.values, "or")
            members = certain_members((condition, *within), self._table)
            return topic_name(self._columns[condition.column], condition.values, members)
        if condition.kind == "path":
            return f"{name}: " * in_full + listed([self._path(condition, each) for each in condition.values], "or")
        part = self._recipe.column(condition.column)
        values = [_own_name(part, value) or value.replace("_", " ") for value in condition.values]
        if not in_full and all(_own_name(part, each) or self._is_clear(condition, each) for each in condition.values):
            return listed([_GLOSS.sub("", value) if len(value) > 24 else value for value in values], "or")
        if not in_full and [value.casefold() for value in values] == ["none"]:
            return f"no {name}"
        return f"{name}: {listed(values, 'or')}"

    def facet(self, condition: Condition) -> str:
        """For the concept above the values of a column that stands beside the main tree."""
        return self._group(condition) or FACET_PREFIX + self.column(condition.column)

    def facet_value(self, condition: Condition) -> str:
        """Below "by licence", a code such as MIT needs no column."""
        value = condition.values[0] if len(condition.values) == 1 else ""
        is_own = _own_name(self._recipe.column(condition.column), value) or condition.column in self._roles
        is_bare = _is_bare(value.casefold()) and not (value.isupper() and value[0].isalpha())
        return self.phrase(condition) if is_own or is_bare else value.replace("_", " ")

    def _path(self, condition: Condition, path: str) -> str:
        """As many of its last levels as tell it from the column's other paths."""
        if own := _own_name(self._recipe.column(condition.column), path):
            return own
        endings = _endings(path)
        clear = (each for each in endings if self._path_ends[each.casefold()] < 2 and not _is_bare(each.casefold()))
        return next(clear, path)

    @kept
    def _path_ends(self) -> Counter[str]:
        paths = (path for column in self._columns.values() if column.kind == "path" for path in column.words)
        return Counter(ending.casefold() for path in set(paths) for ending in _endings(path))

    def phrases(self, rule: Iterable[Condition], *, in_full: bool = False, within: Rule = ()) -> str:
        return ", ".join(dict.fromkeys(self.phrase(each, in_full=in_full, within=within) for each in rule))

    def label_values(self, label: Column, values: Sequence[str]) -> str:
        """`Adelie or Chinstrap`. A value such as 0 or `high` needs its column: `survived=0`."""
        part = self._recipe.column(label.name)
        names = [_own_name(part, value) or value for value in in_reading_order(values)]
        if len(names) > _MOST_VALUES:
            names[_MOST_VALUES - 1 :] = [f"{len(names) - _MOST_VALUES + 1:,} more"]
        is_bare = any(not _own_name(part, value) and _is_bare(value.casefold()) for value in values)
        return (f"{part.name or label.name}=" if is_bare else "") + listed(names, "or")

    def definition(self, rule: Rule) -> str:
        """A sentence that says all that the rule does, and no more."""
        if not rule:
            return "Anything at all."
        crosses = [predicate(self._answer(condition, str)) for condition in rule if condition.kind == "cross"]
        clauses = [f"that {listed(crosses, 'and')}"] if crosses else []
        clauses += [self._clause(condition) for condition in rule if condition.kind != "cross"]
        if len(crosses) > 1 and len(clauses) == 2:
            return f"Anything {clauses[0]}, and {clauses[1]}."
        return f"Anything {listed(clauses, 'and')}."

    def _clause(self, condition: Condition) -> str:
        name, part = self.column(condition.column), self._recipe.column(condition.column)
        is_many = is_plural(name)
        if condition.kind == "date":
            return f"whose {name} is {self._period(condition).replace('from', 'on or after')}"
        if condition.kind == "number":
            ends, (low, high) = comparisons(condition), condition.ends
            if high == low + 1 and low % 1 == 0 and condition.column in self._whole:
                ends = [("=", low)]
            bounds = " and ".join(_NUMBER_WORDS[sign] + self.amount(condition.column, end) for sign, end in ends)
            return f"whose {f'number of {name}' if self._counts(condition.column) else name} is {bounds}"
        values = listed([_own_name(part, value) or value for value in condition.values], "or")
        if condition.kind == "text":
            quoted = listed([f"“{each}”" for each in condition.values], "or")
            return f"whose {name} {'have' if is_many else 'has'} the word {quoted}"
        if condition.kind == "path":
            return f"whose {name} {'are' if is_many else 'is'} at or below {values}"
        verbs = ("includes", "include") if condition.kind == "tags" else ("is", "are")
        return f"whose {name} {verbs[is_many]} {values}"

    def _name_and_unit(self, column: str) -> tuple[str, str]:
        part, name, unit = self._recipe.column(column), words_of(column), ""
        is_number = column not in self._columns or self._columns[column].kind == "number"
        if is_number and (match := _UNIT.fullmatch(name)):
            name, unit = match[1] or match[3], match[2] or match[4]
        written = self._spellings[column].unit if column in self._spellings else None
        return clean_name(part.name or name), clean_name(part.unit or written or unit)

    def _answer(self, condition: Condition, shortened: Callable[[str], str]) -> str:
        part = self._recipe.column(condition.column)
        yes = _own_name(part, "yes") or clean_name(part.name or words_of(condition.column))
        return shortened(yes) if condition.yes else _own_name(part, "no") or denied(yes)

    def _period(self, condition: Condition) -> str:
        ends = [(sign, date_text(end).removesuffix("-01-01")) for sign, end in comparisons(condition)]
        if len(ends) == 2 and all(text.isdigit() for _, text in ends) and int(ends[0][1]) + 1 == int(ends[1][1]):
            return f"in {ends[0][1]}"
        return " and ".join(f"{_DATE_WORDS[sign]} {text}" for sign, text in ends)

    def _comparison(self, condition: Condition) -> str:
        column, (low, high) = condition.column, condition.ends
        name, ends = self.column(column), comparisons(condition)
        steps = self._steps_of(column)
        inside = [step for step in steps if low <= step < high]
        if len(inside) == 1 and (own := _own_name(self._recipe.column(column), number_text(inside[0]))):
            return own
        if inside and self._counts(column):
            least, most = number_text(inside[0]), number_text(inside[-1])
            if inside == [0] or (0 in steps and inside == steps[1:] and low <= 1):
                return f"no {name}" if inside == [0] else f"with {name}"
            if high == np.inf:
                return f"{number_text(np.ceil(low))} or more {name}"
            if inside != [1]:
                return f"{least if least == most else f'{least} to {most}'} {name}"
        if len(inside) == 1 or (inside and len(ends) == 2):
            return f"{name} {self.amount(column, *sorted({inside[0], inside[-1]}))}"
        if len(ends) == 2 and column in self._whole and np.ceil(low) < high:
            return f"{name} {self.amount(column, *sorted({np.ceil(low), np.ceil(high) - 1}))}"
        if len(ends) == 2:
            return f"{name} {self.amount(column, ends[0][1], ends[1][1])}"
        return f"{name} {_SIGNS.get(ends[0][0], ends[0][0])} {self.amount(column, ends[0][1])}"

    def _steps_of(self, column: str) -> list[float]:
        if column not in self._steps:
            self._steps[column] = whole_steps(self._columns[column]) if column in self._columns else []
        return self._steps[column]

    @kept
    def _whole(self) -> set[str]:
        numbers = (column for column in self._columns.values() if column.kind == "number")
        return {column.name for column in numbers if not (column.values % 1 > 0).any()}

    def _counts(self, column: str) -> bool:
        name, unit = self._name_and_unit(column)
        return is_plural(name) and not unit and min(self._steps_of(column), default=-1) >= 0

    def _group(self, condition: Condition) -> str | None:
        wanted = {value.casefold() for value in condition.values}
        groups = self._recipe.column(condition.column).groups.items()
        return next((clean_name(name) for name, group in groups if set(map(_folded, group)) == wanted), None)

    def _is_clear(self, condition: Condition, value: str) -> bool:
        """Whether a value is a word of some weight, and belongs to this column more than to any other."""
        word = value.casefold()
        if not _is_name(value) or condition.column in self._vague_columns or condition.column in self._roles:
            return False
        if condition.column == self._leading:
            return True
        own = self._columns.get(condition.column)
        rivals = {other.name for other in self._holders.get(word, []) if not (own and _repeats(other, own, word))}
        if condition.column in self._lists:
            return not rivals
        # Among many values, a few will be some other column's too, and nobody is misled.
        return rivals <= self._lists or len(self._columns[condition.column].words) > _LONG_LIST / 2

    @kept
    def _roles(self) -> set[str]:
        """Long lists that share several names, as directors and actors do. There a name alone could mean either."""
        long = [each for each in self._columns.values() if len(each.words) > _LONG_LIST / 2]
        roles = set()
        for one, other in combinations(long, 2):
            shared, lists = sorted(set(one.words) & set(other.words)), self._lists & {one.name, other.name}
            is_linking = any(len(self._columns[name].words) > _LONG_LIST for name in lists)
            if is_linking or (not lists and 2 * len(shared) > min(len(one.words), len(other.words))):
                apart = [not _repeats(one, other, word.casefold()) for word in shared[:_LONG_LIST]]
                roles |= {one.name, other.name} if sum(apart) > max(1, len(apart) / 2) else set()
        return roles

    @kept
    def _lists(self) -> set[str]:
        """The columns in which a row often has several values. JSON makes tags even of a list that seldom does."""
        tags = (column for column in self._columns.values() if column.kind == "tags")
        return {each.name for each in tags if 4 * sum(len(cell) > 1 for cell in each.level_items) > len(each.levels)}

    @kept
    def _vague_columns(self) -> set[str]:
        """Where "fair" needs its column's name, so does "full". Any list may end in "other", though."""
        vague = set()
        for column in self._columns.values():
            words = [word for word in map(str.casefold, column.words) if word not in ("other", "none", "unknown")]
            if 3 * sum(not speaks(word) for word in words) >= max(len(words), 1):
                vague.add(column.name)
        return vague

    @kept
    def _holders(self) -> dict[str, list[Column]]:
        holders: dict[str, list[Column]] = {}
        for column in self._columns.values():
            for word in [words_of(column.name)] if column.kind == "cross" else column.words:
                holders.setdefault(word.casefold(), []).append(column)
        return holders


def speaks(word: str) -> bool:
    """Whether it is a word that names a kind of thing, and neither a code nor a degree."""
    is_word = word[:1].isalpha() and sum(map(str.isalpha, word)) >= (3 if word.isascii() else 2)
    return is_word and not re.search(r"\d", word) and not _VAGUE.fullmatch(word.casefold().replace("_", " "))


def _is_name(value: str) -> bool:
    """Whether it is a word of some weight, or one in capitals such as UK."""
    return speaks(value) or (value[:1].isupper() and len(value) > 1 and not _VAGUE.fullmatch(value.casefold()))


def _repeats(other: Column, column: Column, word: str) -> bool:
    """Whether it has the word mostly in the same rows, as a shop's tags repeat its product types."""
    if other is column:
        return True
    ours, theirs = (
        np.isin(each.values, each.levels_with(own for own in each.words if own.casefold() == word))
        for each in (column, other)
    )
    return 2 * (ours & theirs).sum() > max(ours.sum(), theirs.sum())


def _endings(path: str) -> list[str]:
    levels = path.split(STEP)
    return [STEP.join(levels[-count:]) for count in range(1, len(levels) + 1)]


def _is_bare(word: str) -> bool:
    """Whether it is a number, a short code or a degree."""
    is_short = sum(map(str.isalpha, word)) < (3 if word.isascii() else 1)
    return is_short or bool(_VAGUE.fullmatch(word.replace("_", " ")))


def whole_steps(column: Column) -> list[float]:
    """The values of a column of a few whole numbers, such as legs, and otherwise none."""
    if column.kind != "number":
        return []
    values = np.unique(column.values[~column.missing])
    is_few = len(values) <= _FEW_NUMBERS and np.all(values % 1 == 0) and np.all(np.abs(values) < 1e9)
    return values.tolist() if is_few else []


def _folded(value: str) -> str:
    return clean_name(value).casefold()


def _own_name(part: ColumnRecipe, value: str) -> str | None:
    alike = (name for key, name in part.names.items() if _folded(key) == value.casefold())
    return clean_name(part.names.get(value) or next(alike, "")) or None
