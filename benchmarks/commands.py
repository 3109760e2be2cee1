"""Every command on the embedded engine, at a usual size and at ten times the rows, the columns and the concepts.

The usual table is made up: 2,000 named rows in 24 groups, with 20 columns of numbers, categories and crosses, and the
group. Its taxonomy and its approximate ontology have the default number of concepts, and its lattice a support that
keeps 1,000. For ten times the concepts, the taxonomy is split `--by` four columns. A command that names no kind asks
the taxonomy.

Each figure is the processor time of one call, so a ratio of 10 is linear. Python and the shell open the store each
time, and the server keeps it open. The shell's figures leave out the start of a process, and HTTP's include the client.
Long work that the front ends only pass on is timed in Python alone.
"""

import gc
import io
import json
import resource
import shlex
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlencode

import httpx
import numpy as np
import pandas as pd

import ontostore
from benchmarks.measure import best_time, duration, run_process, table
from ontostore import cli
from ontostore.api.convert import convert, draft_recipe
from ontostore.explorer.server import Server
from ontostore.model.recipe import Recipe

_GROUPS, _LATTICE_CONCEPTS = 24, 1_000
_KINDS = ("taxonomy", "lattice", "approximate")
_QUERY = "MATCH (o:Object {version: $version}) RETURN count(o) AS n"


class Size(NamedTuple):
    rows: int = 2_000
    columns: int = 20
    concepts: int = 1  # times the usual number


SIZES = {"usual": Size(), "rows": Size(rows=20_000), "columns": Size(columns=200), "concepts": Size(concepts=10)}


class Command(NamedTuple):
    python: Callable[[ontostore.Store], object]
    shell: str | None = None
    http: tuple[str, str] | tuple[str, str, bytes] | None = None  # a method, a path below /ontologies, and a body


def made_up(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """Each group has a centre in every column."""
    centres, chance = np.random.default_rng(0).normal(0, 1.5, (columns, _GROUPS)), np.random.default_rng(seed + 1)
    groups, cells = chance.integers(0, _GROUPS, rows), {}
    for column, values in enumerate(centres[:, groups] + chance.normal(size=(columns, rows))):
        category = np.array(list("abcd"))[np.digitize(values, [-1, 0, 1])]
        cells[f"c{column}"] = [values.round(2), values.round(1), category, np.where(values > 0.5, "yes", "no")][
            column % 4
        ]
    return pd.DataFrame({"name": [f"r{seed}-{n}" for n in range(rows)], **cells, "kind": [f"k{n}" for n in groups]})


def write_tables(size: Size) -> dict[str, str]:
    """Returns a new row."""
    rows, new = made_up(size.rows, size.columns), made_up(size.rows // 10, size.columns, seed=1)
    rows.to_csv("rows.csv", index=False)
    new.to_csv("new.csv", index=False)
    new[:1].to_csv("one.csv", index=False)
    rows.loc[0, "c0"] += 1
    rows.to_csv("corrected.csv", index=False)
    return new.drop(columns="name").iloc[0].astype(str).to_dict()


def support_for(concepts: int) -> int:
    """The support of the lattice's `concepts`th largest concept."""
    for percent in (50, 30, 25, 20, 15, 10, 7, 5, 3, 2, 1):
        if len(sizes := ontostore.build("rows.csv", min_support=f"{percent}%").model.sizes) > concepts:
            break
    return int(sizes[:concepts][-1])


def making(verb: str, kind: str, by: Sequence[str] = (), **options: int) -> Command:
    recipe = {"taxonomy": {"by": list(by)}} if by else {}
    flags = [f"--{option.replace('_', '-')} {value}" for option, value in options.items()]
    parameters = urlencode({"name": kind, "kind": kind, "recipe": json.dumps(recipe), **options})
    return Command(
        lambda store: store.save(kind, getattr(ontostore, verb)("rows.csv", recipe=recipe, **options)),
        " ".join([f"{verb} rows.csv --name {kind}", *flags, *([f"--by {','.join(by)}"] if by else [])]),
        ("POST", f"?{parameters}", Path("rows.csv").read_bytes()),
    )


def of_any_kind(name: str, row: dict[str, str]) -> dict[str, Command]:
    """Those whose work depends on the kind. They leave one more version."""
    cells = " ".join(f"--row {column}={value}" for column, value in row.items())
    return {
        "`classify --row`": Command(
            lambda store: store.get(name).classify(row),
            f"classify {name} {cells}",
            ("POST", f"/{name}/classify", json.dumps({"row": row}).encode()),
        ),
        "`classify FILE`": Command(lambda store: store.get(name).classify_all("new.csv"), f"classify {name} new.csv"),
        "`show`": Command(lambda store: store.get(name).labels, f"show {name}", ("GET", f"/{name}/tree")),
        "`export`": Command(
            lambda store: store.get(name).export("out.ttl"),
            f"export {name} -o out.ttl",
            ("GET", f"/{name}/exports/owl.ttl"),
        ),
        "`draw`": Command(
            lambda store: store.get(name).draw("out.svg"), f"draw {name} -o out.svg", ("GET", f"/{name}/diagram.svg")
        ),
        "`update`": Command(
            lambda store: store.update(name, "corrected.csv"),
            f"update {name} corrected.csv",
            ("POST", f"/{name}/update", Path("corrected.csv").read_bytes()),
        ),
        "`diff`": Command(
            lambda store: store.diff(f"{name}@1", name), f"diff {name}@1 {name}", ("GET", f"/{name}/diff?since=1")
        ),
    }


def of_a_taxonomy(name: str = "taxonomy") -> dict[str, Command]:
    def asking(method: str, *given: object, **options: object) -> Callable[[ontostore.Store], object]:
        return lambda store: getattr(store.get(name), method)(*given, **options)

    def curating(method: str, *given: object, **options: object) -> Callable[[ontostore.Store], object]:
        return lambda store: getattr(store.curate(name), method)(*given, **options)

    with ontostore.connect("Python") as store:
        stored = store.get(name)
        stored.export("words.csv")
    words = pd.read_csv("words.csv", dtype=str, keep_default_na=False)
    words.assign(label=[f"concept {n}" for n in range(len(words))]).to_csv("words.csv", index=False)
    return {
        "`recipe`": Command(lambda _: draft_recipe("rows.csv", Recipe(), None), "recipe rows.csv"),
        "`convert`": Command(lambda _: convert("rows.csv", "out.cxt", Recipe()), "convert rows.csv -o out.cxt"),
        "`classify FILE -o`": Command(
            asking("classify_to", "new.csv", "out.csv"), f"classify {name} new.csv -o out.csv"
        ),
        "`find`, lattice": Command(lambda store: store.get("lattice").find(["c3"]), "find lattice --has c3"),
        "`bounds`": Command(asking("bounds", ["r0-1", "r0-2"]), f"bounds {name} --set r0-1,r0-2"),
        "`rules`": Command(asking("rules")),
        "`rules --then`": Command(asking("rules", then="kind"), f"rules {name} --then kind"),
        "`query`": Command(asking("query", _QUERY), f"query {name} '{_QUERY}'"),
        "`list`": Command(lambda store: store.list(), "list", ("GET", "")),
        "`export --as skos`": Command(
            asking("export", "out.ttl", "skos"),
            f"export {name} --as skos -o out.ttl",
            ("GET", f"/{name}/exports/skos.ttl"),
        ),
        "`curate import`": Command(
            curating("import_", "words.csv"),
            f"curate import {name} words.csv",
            ("POST", f"/{name}/import", Path("words.csv").read_bytes()),
        ),
        "`curate add`": Command(
            curating("add", "mine", ["c2=a", "c0>=0"]),
            f"curate add {name} mine --where c2=a --where c0>=0",
            ("POST", f"/{name}/concepts", b'{"label": "mine", "where": ["c2=a", "c0>=0"]}'),
        ),
        "`curate edit`, `label`": Command(
            curating("edit", "mine", label="ours"),
            f"curate edit {name} mine --label ours",
            ("PATCH", f"/{name}/concepts/mine", b'{"label": "ours"}'),
        ),
        "`curate retire`": Command(
            curating("retire", "ours"), f"curate retire {name} ours", ("DELETE", f"/{name}/concepts/ours")
        ),
        "`revert`": Command(lambda store: store.revert(f"{name}@1"), f"revert {name}@1", ("POST", f"/{name}@1/revert")),
        "`add`": Command(lambda store: store.add(name, "one.csv"), f"add {name} one.csv"),
        "`remove`": Command(lambda store: store.remove(name, ["r0-5"]), f"remove {name} r0-5"),
        "`merge`": Command(
            lambda store: store.merge(f"{name}@1", name, name="merged"), f"merge {name}@1 {name} --name merged"
        ),
        "`dump`": Command(lambda store: store.dump(f"{name}@1", "out.dump"), f"dump {name}@1 -o out.dump"),
        "`restore`": Command(lambda store: store.restore("out.dump", name="copy"), "restore out.dump --name copy"),
        "`check`": Command(lambda store: store.check("copy"), "check copy"),
        "`archive`": Command(lambda store: store.archive(name), f"archive {name}"),
        "`migrate`": Command(lambda store: store.migrate(), "migrate"),
        "`drop`": Command(lambda store: store.drop(name, yes=True), f"drop {name} --yes"),
    }


def commands(size: Size) -> Iterator[tuple[str, Command]]:
    """In an order in which each finds what it needs. Each must be run before the next is asked for."""
    row = write_tables(size)
    most = {"max_concepts": _GROUPS * size.concepts} if size.concepts > 1 else {}
    yield "`taxonomy`", making("taxonomy", "taxonomy", ["c2", "c6", "c10", "c14"] if most else [], **most)
    yield "`build`", making("build", "lattice", min_support=support_for(_LATTICE_CONCEPTS * size.concepts))
    yield "`approximate`", making("approximate", "approximate", **most)
    for kind in _KINDS:
        for title, command in of_any_kind(kind, row).items():
            if kind == "taxonomy":
                yield title, command
            else:
                yield f"{title}, {kind}", Command(command.python) if title == "`export`" else command
    yield from of_a_taxonomy().items()


def processor_time() -> float:
    """With that of ended children, since a query runs in a process of its own."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def in_python(command: Command) -> float:
    def work() -> None:
        with ontostore.connect("Python") as store, warnings.catch_warnings(action="ignore"):
            command.python(store)

    return best_time(work, 1, processor_time).seconds


def in_the_shell(command: Command) -> float:
    def work() -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as said:
            try:
                cli.main([*shlex.split(command.shell), "--store", "shell"])
            except SystemExit as ending:
                assert not ending.code, said.getvalue()

    return best_time(work, 1, processor_time).seconds


@contextmanager
def serving() -> Iterator[Callable[[Command], float]]:
    with ontostore.connect("HTTP") as store:
        server = Server(store, edit=True)
        (thread := Thread(target=server.run)).start()
        try:
            with httpx.Client(timeout=None, trust_env=False) as client:

                def send(method: str, path: str, body: bytes | None = None) -> None:
                    response = client.request(method, f"{server.url}ontologies{path}", content=body)
                    assert response.is_success, response.text

                yield lambda command: best_time(lambda: send(*command.http), 1, processor_time).seconds
        finally:
            server.stop()
            thread.join()


def measured(size: Size) -> tuple[dict[str, dict[str, float]], str]:
    """The seconds of each command by each way, and the concepts of each kind. Each way has a store of its own."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder), serving() as over_http:
        for title, command in commands(size):
            gc.freeze()  # Sweeping the imported modules before each call would take a third of the run.
            seconds[title] = {"Python": in_python(command)}
            if command.shell:
                seconds[title]["shell"] = in_the_shell(command)
            if command.http:
                seconds[title]["HTTP"] = over_http(command)
        gc.unfreeze()
        with ontostore.connect("Python") as store:
            concepts = [store.get(name).counts.concepts for name in ("copy", *_KINDS[1:])]
    return seconds, " / ".join(f"{count:,}" for count in concepts)


def run(data: Path | None) -> str:
    # The usual size comes last, so that no import and no loading of compiled code flatters a ratio.
    measured(Size(rows=200, columns=8))
    results = [measured(size) for size in reversed(SIZES.values())]
    (usual, *larger), concepts = zip(*reversed(results), strict=True)
    lines = [
        [
            title,
            " / ".join(map(duration, ways.values())),
            *(" / ".join(f"{each[title][way] / ways[way]:.1f}" for way in ways) for each in larger),
        ]
        for title, ways in usual.items()
    ]
    lines.append([f"concepts: {' / '.join(_KINDS)}", *concepts])
    header = ["command", "usual: Python / shell / HTTP", *(f"× 10 {name}" for name in list(SIZES)[1:])]
    starts = [
        f"`{' '.join(words)}` takes {duration(run_process([sys.executable, '-m', 'ontostore', *words]).seconds)}"
        for words in (["--version"], ["--help"])
    ]
    return f"{table(header, lines)}\n\nAs whole processes, {' and '.join(starts)}."
