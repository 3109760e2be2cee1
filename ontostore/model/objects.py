"""The names of some rows, what those are worth, and the number that each row keeps for as long as it is stored."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct

from ontostore.model.sets import Array
from ontostore.text.names import distinct_names

# How a row came by its name.
GIVEN = 0
NUMBERED = 1  # it had none, and is called by its number, counted from 1, or its first place, as in `row 7`
REPEATED = 2  # another row had the name `x`, so it is called `x (2)`

# Two concepts are one if this share of the objects in either are in both.
PLAINLY_THE_SAME = 0.85

_REPEAT = re.compile(r" \(([0-9]+)\)$", re.MULTILINE)


class Used(Struct, frozen=True, omit_defaults=True):
    """What an ontology has given to rows that may be gone, and must not give to others."""

    numbers: int = 0  # how many
    repeats: dict[str, int] = {}  # for a repeated name, its highest count if that row is gone

    def __or__(self, other: "Used") -> "Used":
        repeats = {name: max(count, other.repeats.get(name, 0)) for name, count in self.repeats.items()}
        return Used(max(self.numbers, other.numbers), other.repeats | repeats)


@dataclass(frozen=True, eq=False, repr=False)
class Objects(Sequence[str]):
    """Clean and distinct names."""

    numbers: Array  # int64, ascending: rows are kept in the order in which they arrived
    naming: Array  # int8
    # None where all are called by their numbers. Twenty million of those as strings would take more than a gigabyte.
    names: Sequence[str] | None

    @staticmethod
    def counted(count: int) -> "Objects":
        return Objects(np.arange(count), np.full(count, NUMBERED, np.int8), None)

    @staticmethod
    def given(names: Sequence[str]) -> "Objects":
        return Objects(np.arange(len(names)), np.full(len(names), GIVEN, np.int8), names)

    @staticmethod
    def named(names: Sequence[str]) -> "Objects":
        """`x (3)` is taken for a repeated name where `x` and `x (2)` are there too."""
        objects = Objects.given(names)
        if _REPEAT.search("\n".join(names)):
            present = set(names)
            for row, name in enumerate(names):
                if (match := _REPEAT.search(name)) and (base := name[: match.start()]) in present:
                    objects.naming[row] = REPEATED * (match[1] == "2" or f"{base} ({int(match[1]) - 1})" in present)
        return objects

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.take(index)
        return str(self.numbers[index] + 1) if self.names is None else self.names[index]

    def __iter__(self) -> Iterator[str]:
        return map(str, (self.numbers + 1).tolist()) if self.names is None else iter(self.names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    @property
    def are_numbered(self) -> bool:
        return bool((self.naming == NUMBERED).all())

    @property
    def as_given(self) -> Sequence[str]:
        """Each name as its source had it, which is empty for a row that had none."""
        if self.names is not None and not self.naming.any():
            return self.names
        if self.names is None:
            return [""] * len(self)
        given = list(self.names)
        for row in np.flatnonzero(self.naming).tolist():
            given[row] = _REPEAT.sub("", given[row]) if self.naming[row] == REPEATED else ""
        return given

    @property
    def used(self) -> Used:
        made = self.take(np.flatnonzero(self.naming == NUMBERED)) if self.names else ()
        repeats: dict[str, int] = {}
        for match in filter(None, map(_REPEAT.search, self.take(np.flatnonzero(self.naming == REPEATED)))):
            base = match.string[: match.start()]
            repeats[base] = max(repeats.get(base, 1), int(match[1]))
        return Used(max([int(self.numbers.max(initial=-1)) + 1, *map(int, filter(str.isdecimal, made))]), repeats)

    def used_after(self, earlier: Used) -> Used:
        """What must be remembered beside these rows. A name that none of them has any more is forgotten."""
        own = self.used
        higher = {name: count for name, count in earlier.repeats.items() if count > own.repeats.get(name, 1)}
        present = set(self.as_given).intersection(higher) if higher else ()
        return Used(max(own.numbers, earlier.numbers), {name: higher[name] for name in sorted(present)})

    def take(self, rows: Array | slice) -> "Objects":
        names = self.names
        if names is not None:
            names = names[rows] if isinstance(rows, slice) else list(map(names.__getitem__, rows.tolist()))
        return Objects(self.numbers[rows], self.naming[rows], names)

    def newcomers(self, new: "Objects", used: Used | None = None) -> "Objects":
        """Further rows under the next numbers, and under names that none of these has."""
        used = self.used | (used or Used())
        first = used.numbers
        fresh = Objects(np.arange(first, first + len(new)), np.full(len(new), NUMBERED, np.int8), None)
        if new.are_numbered and self.are_numbered:
            return fresh
        given = new.as_given
        wished = [name or number for name, number in zip(given, fresh, strict=True)]
        names = distinct_names(wished, self, used.repeats)
        naming = [
            NUMBERED if not own else GIVEN if own == name else REPEATED for own, name in zip(given, names, strict=True)
        ]
        return Objects(fresh.numbers, np.array(naming, np.int8), names)

    def followed_by(self, others: "Objects") -> "Objects":
        """These, and then others whose names and numbers differ from theirs."""
        if not len(self) or not len(others):
            return self if len(self) else others
        names = None if self.names is None and others.names is None else [*self, *others]
        return Objects(np.append(self.numbers, others.numbers), np.append(self.naming, others.naming), names)


def shared_objects(ours: Objects, theirs: Objects) -> tuple[Array, Array]:
    """Where the objects that both have are, among ours followed by theirs. A number that we gave says nothing."""
    places = {ours[row]: row for row in np.flatnonzero(ours.naming != NUMBERED).tolist()}
    named = np.flatnonzero(theirs.naming != NUMBERED).tolist()
    pairs = [(places[theirs[row]], len(ours) + row) for row in named if theirs[row] in places]
    kept, repeated = np.array(pairs, np.int64).reshape(-1, 2).T
    return kept, repeated
