"""What the printed query looks up in order to classify a row of raw values, as the properties of a few nodes."""

from dataclasses import dataclass, field
from typing import Any

Properties = dict[str, Any]


@dataclass(frozen=True)
class Lookup:
    whole: Properties = field(default_factory=dict)  # with `refusal`, if the query cannot serve this version
    columns: dict[str, Properties] = field(default_factory=dict)
    points: list[Properties] = field(default_factory=list)  # the stored rows or rules that a new row is compared with
