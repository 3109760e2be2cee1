"""The rules as one plain Cypher expression about a `node`, for a person to review. It takes values as they are."""

import re
from datetime import timedelta

from ontostore.conditions.rules import Rule
from ontostore.export.rules import Home, homes_of
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.condition import Condition
from ontostore.model.table import Schema
from ontostore.read.types.spellings import value_of
from ontostore.read.types.words import BRACKETS
from ontostore.text.formatting import EPOCH
from ontostore.text.tokens import STEP

_LETTER = r"[\p{L}\p{M}\p{Nd}]"


def expression(curated: Curated[Hierarchy]) -> str:
    cases = ",\n".join(_case(home, curated.model.schema) for home in homes_of(curated))
    return f"[concept IN [\n{cases}\n] WHERE concept IS NOT NULL]"


def _case(home: Home, schema: Schema) -> str:
    def test(rule: Rule, between: str = " AND ") -> str:
        return between.join(_test(each, schema) for each in rule) or "true"

    parts = [test(home.rule, "\n    AND ")] * bool(home.rule)
    if home.below:  # A test of a missing value is null.
        others = "\n      OR ".join(f"({test(each)})" if len(each) > 1 else test(each) for each in home.below)
        parts.append(f"NOT coalesce({others}, false)")
    tests = "\n    AND ".join(parts) or "true"
    return f"  CASE WHEN {tests}\n    THEN {{label: {_text(home.label)}, id: '{home.id}'}} END"


def _test(condition: Condition, schema: Schema) -> str:
    name, kind = condition.column, condition.kind
    value = f"node.{name}" if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) else f"node[{_text(name)}]"
    if kind == "cross":
        return f"{value} = {str(condition.yes).lower()}"
    if condition.is_interval:
        written = _number if kind == "number" else _moment
        low, high = (None if end is None else written(end) for end in (condition.min, condition.below))
        value = value if kind == "number" else f"datetime(toString({value}))"
        return f"{low} <= {value} < {high}" if low and high else f"{value} >= {low}" if low else f"{value} < {high}"
    if kind == "text":
        words = f"(?s).*(?<!{_LETTER})({'|'.join(condition.values)})(?!{_LETTER}).*"
        return f"toLower({value}) =~ {_text(words)}"
    if kind == "path":
        step = schema.step_of(name)
        between = f" *(>|{re.escape(step)}) *" if step not in (">", BRACKETS) else " *> *"
        paths = "|".join(between.join(map(_as_pattern, each.split(STEP))) for each in condition.values)
        own = (
            f"[reduce(line = '', level IN [] + {value} | line + level + '>')]" if step == BRACKETS else f"[] + {value}"
        )
        return f"any(path IN {own} WHERE path =~ {_text(f'({paths})({between}.*)?')})"
    # Codes may be stored as numbers.
    numbers = [number for each in condition.values if isinstance(number := value_of(each), float)]
    values = [*map(_text, condition.values), *map(_number, numbers)]
    if kind == "tags":
        return f"any(tag IN [] + {value} WHERE tag IN [{', '.join(values)}])"
    return f"{value} = {values[0]}" if len(values) == 1 else f"{value} IN [{', '.join(values)}]"


def _number(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < 2**53 else repr(number).replace("e+", "e")


def _moment(seconds: float) -> str:
    return f"datetime('{(EPOCH + timedelta(seconds=seconds)).isoformat()}Z')"


def _as_pattern(text: str) -> str:
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)


def _text(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
