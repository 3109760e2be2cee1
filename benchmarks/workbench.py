"""A curator's steps in Chromium, from the click or the last key until the page shows the outcome, on made-up thesauri
in two languages. The server runs on the same machine, on the embedded engine. The import and the first search are
timed once, and every other figure is the median of five. A search includes the 150 ms for which the page waits after
the last key.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.explorer import serving
from benchmarks.measure import best_time, duration, table
from benchmarks.vocabulary import thesaurus
from tests.explorer.conftest import QUIET
from tests.explorer.screen import open_tab, press, twig, write_in

SIZES = (500, 50_000)
REPEATS = 5


def _steps(page: Page, file: Path, size: int) -> Iterator[tuple[str, float]]:
    def timed(act: Callable[[], object], selector: str, text: str) -> float:
        """The page is watched from within, since Playwright's own waiting looks only now and then."""
        shows = "([selector, text]) => document.querySelector(selector)?.textContent.includes(text)"
        return best_time(lambda: (act(), page.wait_for_function(shows, arg=[selector, text])), 1).seconds

    page.goto("/")
    page.wait_for_selector("body[aria-busy=false]")
    page.locator("#file").set_input_files(file)
    yield "import the file", timed(lambda: press(page, "Import"), "#status", "Imported")
    yield "search for the first time", timed(lambda: write_in(page, "Search", "subject 400"), "#found", "Topic 400")

    def one_round(turn: int) -> Iterator[tuple[str, float]]:
        top, leaf = f"Topic {turn}", f"Topic {size - turn}"
        yield "open the page", timed(lambda: page.goto("/"), "#tree", "Topic 8")
        yield "unfold a concept", timed(twig(page, top).locator(".fold").click, "#tree", f"Topic {8 * turn + 1}")
        yield "search", timed(lambda: write_in(page, "Search", leaf), "#found", leaf)
        yield "open a concept", timed(lambda: page.keyboard.press("Enter"), "#concept h2", leaf)
        press(page, "Edit")
        write_in(page, "Label (de)", f"Neu {turn}")
        yield "save a label", timed(lambda: page.keyboard.press("Enter"), "#status", "Saved")
        press(page, "Move")
        page.keyboard.type(f"{top}\n")
        page.get_by_role("region", name="Edits").wait_for()
        yield "save a move", timed(lambda: page.keyboard.press("Enter"), "#status", "Moved")
        yield "open the history", timed(lambda: open_tab(page, "History"), "#history", leaf)
        yield "open the review", timed(lambda: open_tab(page, "Review"), "#review", "Missing definitions")

    for turn in range(1, REPEATS + 1):
        yield from one_round(turn)


def run(data: Path | None) -> str:
    times: dict[str, dict[int, list[float]]] = {}
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        for size in SIZES:
            (file := Path(name, f"made-{size}.ttl")).write_text(thesaurus(size))
            with (
                serving(str(Path(name, str(size))), "--edit") as url,
                playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser,
            ):
                page = browser.new_page(base_url=url, bypass_csp=True)
                page.add_init_script("localStorage['ontostore author'] = 'benchmark'")
                for step, seconds in _steps(page, file, size):
                    times.setdefault(step, {}).setdefault(size, []).append(seconds)
    medians = {step: list(map(median, by_size.values())) for step, by_size in times.items()}
    rows = [[step, duration(few), duration(many), many / few] for step, (few, many) in medians.items()]
    return table(["step", *(f"{size:,} concepts" for size in SIZES), "ratio"], rows)
