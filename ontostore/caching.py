"""Values that are computed once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

Item = TypeVar("Item")
Result = TypeVar("Result")


class kept(Generic[Result]):
    """`functools.cached_property`, less the one lock for all instances by which Python 3.11 makes threads queue."""

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> Result:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


def once_for_each(prepare: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """Remember what is prepared for a model or a table while that lives. The result must not refer to it."""
    prepared: WeakKeyDictionary[Item, Result] = WeakKeyDictionary()

    @wraps(prepare)
    def remembered(owner: Item) -> Result:
        if owner not in prepared:
            prepared[owner] = prepare(owner)
        return prepared[owner]

    return remembered
