"""Writing a site by the whole command, for made-up thesauri in two languages and for STW, on the embedded engine. Then
the steps of a history, each once.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import httpx
from rdflib import RDF, SKOS

import ontostore
from benchmarks.explorer import serving
from benchmarks.measure import best_time, duration, run_process, table
from benchmarks.vocabulary import thesaurus
from tests.export.crawling import Page, crawl, hosting

_SIZES = (5_000, 50_000)


def _shell(store: Path, *words: object):
    return run_process([sys.executable, "-m", "ontostore", *map(str, words), "--store", store])


def _site(store: Path, name: str) -> list:
    folder = store.parent / name
    done = _shell(store, "export", name, "--as", "site", "-o", folder)
    files = [each.stat().st_size for each in folder.rglob("*") if each.is_file()]
    with ontostore.connect(store) as opened:
        count = opened.get(name).counts.concepts - 1
    sizes = [len(files), f"{sum(files) / 1e6:,.0f} MB", f"{done.peak_mb:,.0f} MB"]
    return [name, count, *sizes, duration(done.seconds), done.seconds / count * 1000]


def _crawled(store: Path, name: str, base: str) -> str:
    with ontostore.connect(store) as opened:
        iris = set(opened.get(name).to_rdflib().subjects(RDF.type, SKOS.Concept))
    with hosting(store.parent / name) as (url, client):
        pages, faults = crawl(url, client)
        found = sum(iri in Page(client.get(iri.replace(base, url)).text).text for iri in iris)
    return (
        f"A crawl of {name} on a plain file server reached {len(pages):,} pages and found {len(faults)} broken links. "
        f"{found:,} of its {len(iris):,} concepts' IRIs led to their own page."
    )


def _history(store: Path, name: str) -> list[list[object]]:
    """Each step is made by a process or a connection of its own. The server has read the ontology already."""

    def in_python(work: Callable[[ontostore.Store], object]) -> float:
        def connected() -> None:
            with ontostore.connect(store) as opened:
                work(opened)

        return best_time(connected, 1).seconds

    times: dict[str, list[float]] = {}
    with (
        ontostore.connect(store) as served,
        serving(str(store), "--edit") as address,
        httpx.Client(base_url=address, timeout=120, trust_env=False) as client,
    ):

        def over_http(method: str, path: str, **options: object) -> float:
            client.get(f"/ontologies/{name}/concepts/Topic 9")
            return best_time(
                lambda: client.request(method, f"/ontologies/{name}{path}", **options).raise_for_status(), 1
            ).seconds

        times["edit a note"] = [
            _shell(store, "curate", "edit", name, "Topic 1", "--note", "One").seconds,
            in_python(lambda it: it.curate(name).edit("Topic 2", note="Two")),
            over_http("PATCH", "/concepts/Topic 3", json={"note": "Three"}),
        ]
        times["log"] = [
            _shell(store, "log", name).seconds,
            in_python(lambda it: it.log(name)),
            over_http("GET", "/log"),
        ]
        last = served.log(name)[0].number
        times["undo"] = [
            _shell(store, "undo", name, last).seconds,
            in_python(lambda it: it.undo(name, last - 1)),
            over_http("POST", f"/undo?number={last - 2}"),
        ]
        times["release"] = []
        for tag, release in {
            "a": lambda: _shell(store, "release", name, "--tag", "a").seconds,
            "b": lambda: in_python(lambda it: it.release(name, "b")),
            "c": lambda: over_http("POST", "/release?tag=c"),
        }.items():
            served.curate(name).edit("Topic 4", note=tag)
            times["release"].append(release())
    return [[name, step, *map(duration, own)] for step, own in times.items()]


def run(data: Path | None) -> str:
    with tempfile.TemporaryDirectory() as temporary:
        store, sources = Path(temporary, "store"), {}
        for size in _SIZES:
            sources[f"made-{size}"] = path = Path(temporary, f"{size}.ttl")
            path.write_text(thesaurus(size))
        if data:
            sources["stw"] = data / "vocabularies" / "stw.ttl"
        for name, path in sources.items():
            _shell(store, "import", path, "--name", name)
        sites = [_site(store, name) for name in sources]
        steps = [row for size in _SIZES for row in _history(store, f"made-{size}")]
        parts = [
            table(["site of", "concepts", "files", "size", "peak memory", "time", "ms for a concept"], sites),
            f"A concept takes {sites[1][-1] / sites[0][-1]:.2f} times as long in the second as in the first.",
            *([_crawled(store, "stw", "http://zbw.eu/stw/")] if data else []),
            table(["thesaurus", "step", "shell", "Python", "HTTP"], steps),
        ]
    return "\n\n".join(parts)
