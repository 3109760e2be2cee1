"""A row's values in SQL, read as `classify` reads them, and the tests of conditions on them.

Tags, paths and a text each become one string, in which a condition looks for its values between marks.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cache
from html import unescape
from html.entities import name2codepoint

import numpy as np
from sqlglot import exp

from ontostore.errors import InputError
from ontostore.export.rules.sql.dialects import Flavour
from ontostore.export.rules.sql.steps import Steps, all_of, any_of, case, double
from ontostore.model.condition import Condition
from ontostore.model.recipe import Recipe
from ontostore.model.table import Column, Spelling, Table
from ontostore.read.raw_values import readings
from ontostore.read.sheet import LIST_MARK
from ontostore.read.types.words import BRACKETS, LINE_BREAK
from ontostore.text.formatting import EPOCH
from ontostore.text.spellings import likeness
from ontostore.text.tokens import STEP, spaced

_COMMON = 50  # categories of a column, which are taken as they are written without a second look
_GREATEST = 1e308  # In SQL, NaN is greater than any number.
_NULL = exp.null()


class Cells:
    def __init__(
        self, table: Table, recipe: Recipe, conditions: Iterable[Condition], flavour: Flavour, steps: Steps
    ) -> None:
        all_readings, asked = readings(table.schema, recipe), dict[str, list[Condition]]()
        for condition in dict.fromkeys(conditions):
            asked.setdefault(condition.column, []).append(condition)
        self._cells = {
            column.name: _Cell(column, table, recipe, all_readings[column.name], asked[column.name], flavour, steps)
            for column in table.columns
            if column.name in asked
        }

    def meets(self, rule: Iterable[Condition]) -> exp.Expr:
        """It may be NULL where it is not true."""
        return all_of(self._cells[each.column].test(each) for each in rule)

    def lacks(self, condition: Condition) -> exp.Expr:
        value = self._cells[condition.column].value
        return any_of([value.is_(_NULL), *[value >= double(_GREATEST)] * (condition.kind == "number")])


class _Cell:
    """Its `value` is NULL, or NaN, where it is missing."""

    def __init__(
        self,
        column: Column,
        table: Table,
        recipe: Recipe,
        reading: dict,
        asked: Sequence[Condition],
        flavour: Flavour,
        steps: Steps,
    ) -> None:
        self._column, self._reading, self._asked, self._flavour, self._steps = column, reading, asked, flavour, steps
        self._sql, self._source = flavour.sql, steps.source(column.name)
        self._as_text = self._sql("CAST(:x AS TEXT)", x=self._source)
        self._entities = table.schema.spellings.get(column.name, Spelling()).entities
        known = reading.get("words", ())
        self._folds = not recipe.column(column.name).exact and len(set(map(likeness, known))) == len(known)
        self._words = list(dict.fromkeys(word for each in asked for word in each.values))
        self.test = cache(self._test)
        read = {"number": self._number, "date": self._date, "cross": self._cross, "category": self._category}
        self.value = steps.value("cell", (read | {"text": self._text}).get(column.kind, self._marked)())

    def _test(self, condition: Condition) -> exp.Expr:
        value, kind = self.value, condition.kind
        if kind == "number":
            return self._within(*condition.ends)
        if kind == "date":
            least = [] if condition.min is None else [value >= self._moment(condition.min)]
            return all_of(least + ([] if condition.below is None else [value < self._moment(condition.below)]))
        if kind == "cross":
            return value.eq(int(condition.yes))
        forms = dict.fromkeys(form for word in condition.values for form in self._forms(word))
        if kind == "category":
            return value.isin(*dict.fromkeys([*condition.values, *forms]))
        if kind == "text":  # The search is slow, so it is made once.
            found = case((exp.RegexpLike(this=value, expression=exp.convert(f" ({'|'.join(forms)}) ")), exp.convert(1)))
            return self._steps.value("words", found).eq(1)
        end = ">" if kind == "path" else LIST_MARK
        return any_of(self._sql(self._flavour.contains, x=value, part=LIST_MARK + each + end) for each in forms)

    def _number(self) -> exp.Expr:
        number, gaps = self._sql("CAST(:x AS DOUBLE)", x=self._source), self._reading["numeric_gaps"]
        return case((number.isin(*map(double, gaps)).not_(), number)) if gaps else number

    def _within(self, low: float, high: float) -> exp.Expr:
        """A column of 32-bit floats holds 0.7 as a little less, and means 0.7."""
        value = self.value
        with np.errstate(over="ignore"):
            as_low, as_high = (
                [double(float(short))] if float(str(short := np.float32(end))) == end > float(short) else []
                for end in (low, high)
            )
        least = [any_of([value >= double(low), *map(value.eq, as_low)])] if np.isfinite(low) else []
        return all_of([*least, value < double(min(high, _GREATEST)), *map(value.neq, as_high)])

    def _date(self) -> exp.Expr:
        return self._sql(self._flavour.moment, x=self._source)

    def _moment(self, seconds: float) -> exp.Expr:
        return self._sql(self._flavour.moment_literal, x=(EPOCH + timedelta(seconds=seconds)).isoformat(" "))

    def _cross(self) -> exp.Expr:
        reading, text = self._reading, self._steps.value("text", self._as_text)
        said = {word: self._aliases(word) for word in ("no", "yes")}
        slow = self._lower(self._tidy(text), [*said["no"], *said["yes"]])
        return case(
            *((text.isin(*plain), exp.convert(way)) for way, plain in enumerate([("false", "0"), ("true", "1")])),
            (text.is_(_NULL), exp.convert(0) if "blank" in reading else _NULL),
            (slow.isin(*said["no"], "0.0", *[""] * ("blank" in reading)), exp.convert(0)),
            (slow.isin(*said["yes"], "1.0"), exp.convert(1)),
        )

    def _category(self) -> exp.Expr:
        column, text = self._column, self._steps.value("text", self._as_text)
        counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1)[1:]
        common = [column.levels[each] for each in np.argsort(-counts, kind="stable")[:_COMMON] if counts[each] > 1]
        tidy = self._tidy(self._decoded(text))
        folded = self._replace_all(self._lower(tidy, self._words), "[.]$", "") if self._folds else tidy
        return case(
            (any_of([text.isin(*dict.fromkeys([*self._words, *common])), text.is_(_NULL)]), text),
            (tidy.isin(*self._reading["gaps"]).not_(), folded),
        )

    def _marked(self) -> exp.Expr:
        """Such as ␞fish␞seeds␞ for tags, or ␞garden>tools>␞ for a path."""
        separators, step = self._reading["separators"], self._reading.get("step")
        mark, text = ">" if step == BRACKETS else LIST_MARK, self._decoded(self._as_text)
        if BRACKETS in (*separators, step):
            text = self._replace_all(text, r"""^\[ ?["']?|["'],? ?["']|["']? ?]$""", mark)
        for separator in (each for each in separators if each != BRACKETS):
            text = self._replaced(text, {separator: mark})
        items = self._sql(self._flavour.items, x=self._source, mark=mark, otherwise=text)
        marked = self._sql(":mark || :x || :mark", x=self._tidy(self._decoded(items)), mark=LIST_MARK)
        text = self._steps.value("text", self._replaced(marked, _closing_up(LIST_MARK)))
        cell = (
            self._replaced(text, {**({step: ">"} if step not in (">", BRACKETS) else {}), **_closing_up(">")})
            if step
            else text
        )
        if step:
            cell = self._replaced(cell, {LIST_MARK: f">{LIST_MARK}", f"{LIST_MARK}>": LIST_MARK, ">>": ">"})
        if self._folds:
            end = ">" if step else LIST_MARK
            cell = self._replaced(self._lower(cell, self._words), {f".{end}": end})
        return case((text.isin(*(LIST_MARK + gap + LIST_MARK for gap in self._reading["gaps"])).not_(), cell))

    def _text(self) -> exp.Expr:
        """Its words, each between spaces."""
        flavour = self._flavour
        if not flavour.patterns:
            raise InputError(f"A rule asks for words in {self._column.name!r}, which {flavour.name} cannot find.")
        items = self._sql(flavour.items, x=self._source, mark=" ", otherwise=self._as_text)
        text = self._steps.value("text", self._tidy(items))
        bare = case((self._sql(flavour.contains, x=text, part="&"), self._without_entities(text)), otherwise=text)
        for markup in ("<(style|script)(>[^<]*| [^<]*|$)|</?[a-zA-Z!][^<>]*>", "(https?://|www[.])[^ ]+"):
            bare = self._replace_all(bare, markup, " ")
        bare = self._steps.value("text", case((text.isin(*self._reading["gaps"]).not_(), bare)))
        words = self._replace_all(self._lower(bare, self._words), f"{flavour.no_letter}+", " ")
        return case((self._sql("TRIM(:x) <> ''", x=bare), self._sql("' ' || :x || ' '", x=words)))

    def _without_entities(self, text: exp.Expr) -> exp.Expr:
        """Only the letters of the words that are asked for need to be told apart."""
        letters = {each for word in self._words for sign in word for each in (sign, sign.upper()) if not each.isascii()}
        names = {chr(number): name for name, number in name2codepoint.items()}
        for sign in sorted(each for each in letters | {"<", ">"} if len(each) == 1):
            forms = [f"#{ord(sign)}", f"#x{ord(sign):x}", f"#x{ord(sign):X}", *filter(None, [names.get(sign)])]
            text = self._replace_all(text, f"&({'|'.join(dict.fromkeys(forms))});", sign)
        alphabetic = sorted(name for sign, name in names.items() if spaced(sign) == sign)
        others = sorted({*names.values(), "apos", "#[0-9]+", "#[xX][0-9a-fA-F]+"}.difference(alphabetic))
        text = self._replace_all(text, f"&({'|'.join(alphabetic)});", "ʔ")  # a letter that no rule asks for
        return self._replace_all(text, f"&({'|'.join(others)});", " ")

    def _aliases(self, word: str) -> list[str]:
        return [
            alias
            for alias, meant in zip(self._reading["aliases"], self._reading["meant"], strict=True)
            if meant == word
        ]

    def _forms(self, word: str) -> list[str]:
        """What the value may be for a row that has the word. Few databases can compose accents."""
        kind, forms = self._column.kind, [word]
        if kind == "text":
            forms += [word.replace("ς", "σ")]
        elif self._folds:
            forms = [re.sub(rf"\.(?={STEP}|$)", "", each) for each in (word.lower(), word.casefold())]
            forms += [each.replace("ς", "σ") for each in forms if "ς" in each]
        if self._reading.get("coded"):
            codes = [each for each in self._aliases(word) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", each)]
            forms += [each + end for each in codes for end in ("", *(".0", ".00") * ("." not in each))]
        if word[0] in "=+-@":  # as a spreadsheet guards a formula
            forms += [f"'{each}" for each in forms]
        spelt = (unicodedata.normalize(way, each) for each in forms for way in ("NFC", "NFD"))
        return list(dict.fromkeys(each.replace(STEP, ">") if kind == "path" else each for each in spelt))

    def _decoded(self, text: exp.Expr) -> exp.Expr:
        return self._replaced(text, {entity: unescape(entity) for entity in self._entities})

    def _tidy(self, text: exp.Expr) -> exp.Expr:
        flavour = self._flavour
        unseen = {"perl": r"\x{200B}", "postgres": r"\u200b"}.get(flavour.patterns or "")
        text = self._replace_all(text, unseen, "") if unseen else text
        return self._sql("TRIM(:x)", x=self._replace_all(text, f"{flavour.space}+", " "))

    def _lower(self, text: exp.Expr, words: Iterable[str]) -> exp.Expr:
        """As far as it matters for those words. Databases disagree about İ, and may know only ASCII."""
        letters = {sign for word in words for sign in word.lower() + word.casefold()}
        pairs = {each.upper(): each for each in sorted(letters) if not each.isascii() and len(each.upper()) == 1}
        text = self._replaced(text, {"İ": "i̇"} if "i" in letters else {})
        template = self._flavour.lower if pairs else "LOWER(:x)"
        return self._sql(template, x=text, capitals="".join(pairs), letters="".join(pairs.values()))

    def _replace_all(self, text: exp.Expr, pattern: str, by: str) -> exp.Expr:
        if not self._flavour.patterns:
            return text
        return exp.RegexpReplace(this=text.copy(), expression=exp.convert(pattern), replacement=exp.convert(by))

    def _replaced(self, text: exp.Expr, changes: dict[str, str]) -> exp.Expr:
        for old, new in changes.items():
            text = self._sql(
                "REPLACE(:x, :old, :new)", x=text, old=self._sql("CHR(10)") if old == LINE_BREAK else old, new=new
            )
        return text


def _closing_up(mark: str) -> dict[str, str]:
    return {f" {mark}": mark, f"{mark} ": mark}
