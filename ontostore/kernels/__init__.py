"""Kernels: Python functions that numba compiles, but only once the input is large enough to repay it.

Calling a kernel runs it in the interpreter, without importing numba. `compiled(kernel)` is its machine code,
which releases the GIL and is cached on disk. Kernels may call other kernels and the functions of `words`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Each kernel, with the loops that are compiled for it and numba's options.
_marked: dict[Callable[..., Any], tuple[Callable[..., Any], dict[str, bool]]] = {}
_loaded: dict[Callable[..., Any], Callable[..., Any]] = {}


def kernel(function: Function) -> Function:
    """Mark a function as one that numba can compile."""
    _marked[function] = function, {}
    return function


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, so that its arrays need no reference counts."""
    _marked[function] = function, {"_nrt": False}
    return function


def interpreted_as(plain: Callable[..., Any]) -> Callable[[Function], Function]:
    """A lean kernel whose loops the interpreter replaces with `plain`, typically one numpy call."""

    def mark(loops: Callable[..., Any]) -> Any:
        _marked[plain] = loops, {"_nrt": False}
        return plain

    return mark


def compiled(function: Function) -> Function:
    """The kernel as machine code. Its first call compiles it, or loads it from the disk cache.

    Where NUMBA_DISABLE_JIT forbids compiling, it is the kernel itself.
    """
    if function not in _loaded:
        from ontostore.kernels.compiler import Compiled, is_allowed, register

        if not is_allowed():
            return function
        register(_marked)
        _loaded[function] = Compiled(function, _marked[function][1])
    return _loaded[function]  # type: ignore[return-value]


def is_loaded(function: Callable[..., Any]) -> bool:
    """Whether this process has paid for the kernel's machine code already."""
    return function in _loaded
