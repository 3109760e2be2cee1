"""Names that become Python strings only when they are used. A million take as long as reading their table does."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any


class LateNames(Sequence[str]):
    def __init__(self, count: int, make: Callable[[], list[str]]) -> None:
        self._count, self._make = count, make

    @cached_property
    def _names(self) -> list[str]:
        return self._make()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._names[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __repr__(self) -> str:
        return repr(self._names)

    def __eq__(self, other: object) -> bool:
        return self._names == other
