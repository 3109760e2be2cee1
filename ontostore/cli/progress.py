"""Progress on standard error. Quick work shows none, and does not pay for importing rich."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ontostore.cli.terminal import unguarded, visible
from ontostore.progress import listening

_QUIET_SECONDS = 0.7
# Where standard error is a log, one line this often shows that the work goes on.
_LOG_SECONDS = 5.0


class _Display:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._state: tuple[str, int | None, int | None] | None = None
        self._timer: threading.Timer | None = None
        self._bar: Any = None

    def update(self, step: str, done: int | None, total: int | None) -> None:
        with self._lock:
            self._state = (step, done, total)
            if self._bar:
                self._show_bar()
            elif self._timer is None:
                self._wait()

    def _wait(self) -> None:
        self._timer = threading.Timer(_QUIET_SECONDS if sys.stderr.isatty() else _LOG_SECONDS, self._appear)
        self._timer.daemon = True
        self._timer.start()

    def _appear(self) -> None:
        with self._lock:
            if self._state and sys.stderr.isatty():
                self._show_bar()
            elif self._state:
                print(f"{self._text()} …", file=sys.stderr, flush=True)
                self._wait()

    def _text(self) -> str:
        assert self._state
        step, done, total = self._state
        return step if done is None else f"{step}: {done:,}" + (f" of {total:,}" if total else "")

    def _show_bar(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        text = Text(visible(self._text()))
        if self._bar is None:
            self._spinner = Spinner("dots", text, style="status.spinner")
            # Left to itself, rich would take over both streams, and obey the controls in what is written to them.
            self._bar = Live(
                self._spinner,
                console=Console(file=unguarded(sys.stderr)),
                transient=True,
                refresh_per_second=12.5,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.start()
        self._spinner.update(text=text)

    def clear(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._bar:
                self._bar.stop()
            self._state = self._timer = self._bar = None


_display = _Display()

clear_progress = _display.clear


@contextmanager
def showing_progress() -> Iterator[None]:
    try:
        with listening(_display.update):
            yield
    finally:
        clear_progress()
