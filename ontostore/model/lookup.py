"""What the printed query looks up in order to classify a row of raw values, as the properties of a few nodes."""

import math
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
    for number, attribute in enumerate(scaling.attributes):
        tests = columns.setdefault(attribute.column, {"attributes": [], "given_by": [], "lows": [], "highs": []})
        if attribute.test in ("interval", "equals"):
            low = -math.inf if attribute.low is None else float(attribute.low)
            high = math.inf if attribute.high is None else float(attribute.high)
            tests["attributes"].append(number)
            tests["lows"].append(low)
            tests["highs"].append(math.nextafter(low, math.inf) if attribute.test == "equals" else high)
        else:
            words = attribute.values or ["yes" if attribute.test == "cross" else "no"]
            tests["attributes"] += [number] * len(words)
            tests["given_by"] += words
    return columns
