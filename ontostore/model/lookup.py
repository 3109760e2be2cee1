"""What the printed query looks up in order to classify a row of raw values, as the properties of a few nodes."""

from dataclasses import dataclass, field
from typing import Any

from ontostore.model.scaling import Scaling

Properties = dict[str, Any]


@dataclass(frozen=True)
class Lookup:
    whole: Properties = field(default_factory=dict)  # with `refusal`, if the query cannot serve this version
    columns: dict[str, Properties] = field(default_factory=dict)
    points: list[Properties] = field(default_factory=list)  # the stored rows or rules that a new row is compared with


def attribute_tests(scaling: Scaling) -> dict[str, Properties]:
    """For each column, lists of one length: attribute numbers, and the word or the interval that gives each."""
    columns: dict[str, Properties] = {}
    for number, condition in enumerate(each.condition for each in scaling.attributes):
        tests = columns.setdefault(condition.column, {"attributes": [], "given_by": [], "lows": [], "highs": []})
        if condition.is_interval:
            tests["attributes"].append(number)
            tests["lows"].append(float(condition.ends[0]))
            tests["highs"].append(float(condition.ends[1]))
        else:
            words = condition.values or ["yes" if condition.yes else "no"]
            tests["attributes"] += [number] * len(words)
            tests["given_by"] += words
    return columns
