"""The bridge to numba, imported only when a kernel is first wanted as machine code."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Any

import numba
from numba.core import event
from numba.core.runtime import rtsys
from numba.extending import overload

from ontostore.kernels import instructions  # noqa: F401  (importing it teaches numba the `words`)
from ontostore.kernels.cache import KernelCache
from ontostore.progress import report

_OPTIONS: Any = {"error_model": "numpy", "no_cfunc_wrapper": True}
_registered: set[Callable[..., Any]] = set()


def is_allowed() -> bool:
    return not numba.core.config.DISABLE_JIT  # type: ignore[attr-defined]


def register(kernels: Mapping[Callable[..., Any], tuple[Callable[..., Any], dict[str, bool]]]) -> None:
    """Let compiled code call these kernels."""
    for function in kernels.keys() - _registered:
        loops, options = kernels[function]
        overload(function, jit_options=_OPTIONS | options, strict=False)(_choosing(loops))
        _registered.add(function)


def _choosing(loops: Callable[..., Any]) -> Callable[..., Any]:
    return wraps(loops)(lambda *types: loops)


class _Watcher(event.Listener):
    """Announces compilation, and catches a Ctrl-C that arrives where Python must ignore it: in LLVM's callbacks."""

    def __init__(self) -> None:
        self.interrupted = False
        self.earlier_hook = sys.unraisablehook

    def on_unraisable(self, unraisable: Any) -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            self.interrupted = True
        else:
            self.earlier_hook(unraisable)

    def on_start(self, event: event.Event) -> None:
        report("Compiling, on the first run only")

    def on_end(self, event: event.Event) -> None:
        if self.interrupted:
            raise KeyboardInterrupt


@contextmanager
def _watching() -> Iterator[None]:
    watcher = _Watcher()
    sys.unraisablehook = watcher.on_unraisable
    try:
        with event.install_listener("numba:compile", watcher):
            yield
    finally:
        sys.unraisablehook = watcher.earlier_hook
        if watcher.interrupted:
            raise KeyboardInterrupt from None


class Compiled:
    """A kernel's machine code. Each kernel takes one set of argument types."""

    def __init__(self, function: Any, options: Any) -> None:
        self._dispatcher = numba.njit(nogil=True, **_OPTIONS, **options)(function)
        rtsys.initialize(self._dispatcher.targetctx)  # cached code needs numba's runtime before anything is compiled
        # The cache lies beside the source, or else in the user's cache folder. With neither, each run compiles.
        with suppress(RuntimeError, OSError):
            self._dispatcher._cache = KernelCache(function, Compiled, lean=options.get("_nrt") is False)

    def prepare(self, *arguments: Any) -> None:
        """Compile or load now, in the calling thread, which can report progress and be interrupted."""
        if not self._dispatcher.overloads:
            with _watching():
                self._dispatcher.compile(tuple(map(numba.typeof, arguments)))

    def __call__(self, *arguments: Any) -> Any:
        self.prepare(*arguments)
        return self._dispatcher(*arguments)
