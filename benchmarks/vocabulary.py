"""Importing vocabularies, and filing objects in them."""

import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from rdflib import BNode, Graph
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC

import ontostore
from benchmarks.approximate import percents
from benchmarks.measure import best_time, duration, run_process, table
from ontostore.classify.confidence import calibration_error
from tests.neo4j_server import NoServerError, start_server

_CATALOGUES = {"debian": "section", "software": "subject", "foods": "FoodGroup"}
_FOLDS = 4
_ANNIF = """[tfidf]
language=en
backend=tfidf
analyzer=snowball(english)
vocab=v
[omikuji]
language=en
backend=omikuji
analyzer=snowball(english)
vocab=v
"""


def _canonical(graph: Graph) -> Counter:
    """Its triples, with each blank node known by what surrounds it. rdflib's own comparison takes hours on these."""
    blank = [each for each in graph if isinstance(each[0], BNode) or isinstance(each[2], BNode)]
    marks = {term: 0 for each in blank for term in each if isinstance(term, BNode)}
    for _ in range(12):
        around: dict = {term: [] for term in marks}
        for subject, predicate, value in blank:
            around.get(subject, []).append(hash((0, predicate, marks.get(value, value))))
            around.get(value, []).append(hash((1, predicate, marks.get(subject, subject))))
        marks = {term: hash(tuple(sorted(own))) for term, own in around.items()}
    return Counter(tuple(marks.get(term, term) for term in each) for each in graph)


def _round_trip(path: Path, folder: Path) -> list[object]:
    parsing, graph = best_time(lambda: Graph().parse(path, format="xml" if path.suffix == ".owl" else None), 2)
    with ontostore.connect(folder / path.stem) as store:
        names = iter("abc")
        importing, stored = best_time(lambda: store.save(next(names), ontostore.import_(path)), 2)
        store.dump("a", folder / "a.dump")
        store.restore(folder / "a.dump", name="copy")[0].export(folder / "a.nt")
        was, now = _canonical(graph), _canonical(Graph().parse(folder / "a.nt"))
    differing = ((was - now) + (now - was)).total()
    return [path.name, stored.counts.concepts - 1, len(graph), differing, duration(importing), importing / parsing]


def thesaurus(count: int) -> str:
    """Eight children for each concept, with labels in two languages, a synonym and a notation."""
    lines = ["@prefix : <https://example.org/t/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for each in range(1, count + 1):
        place = f"skos:broader :c{(each - 1) // 8}" if each > 8 else "skos:topConceptOf :scheme"
        words = f'skos:prefLabel "Topic {each}"@en, "Thema {each}"@de ; skos:altLabel "Subject {each}"@en'
        lines.append(f':c{each} a skos:Concept ; skos:inScheme :scheme ; {place} ; {words} ; skos:notation "{each}" .')
    return "\n".join(lines)


def _moving(folder: Path, engine: str, location: str | Path) -> list[list[object]]:
    """Each move is made by a process or a connection of its own, which has read nothing yet."""
    (path := folder / "large.ttl").write_text(thesaurus(50_000))
    places = iter((leaf, parent) for leaf in range(20_000, 50_000, 3_000) for parent in (9, 4_000))

    def in_python(work):
        with ontostore.connect(location) as store:
            return work(store)

    def shell(*words: object) -> float:
        return run_process([sys.executable, "-m", "ontostore", *map(str, words), "--store", location]).seconds

    def move(store):
        leaf, parent = next(places)
        return store.curate("python").move(f"Topic {leaf}", f"Topic {parent}")

    parsing = best_time(lambda: Graph().parse(path), 1).seconds
    importing = {
        "Python": best_time(lambda: in_python(lambda store: store.save("python", ontostore.import_(path))), 1).seconds,
        "shell": shell("import", path, "--name", "shell"),
    }
    moving = {
        "Python": np.median([best_time(lambda: in_python(move), 1).seconds for _ in range(4)]),
        "shell": np.median(
            [
                shell("curate", "move", "shell", f"Topic {leaf}", "--under", f"Topic {parent}")
                for leaf, parent in (next(places) for _ in range(4))
            ]
        ),
    }
    return [
        [
            engine,
            way,
            duration(importing[way]),
            importing[way] / parsing,
            duration(moving[way]),
            moving[way] / importing[way],
        ]
        for way in importing
    ]


def _large(folder: Path) -> str:
    lines = _moving(folder, "embedded", folder / "large")
    try:
        server = start_server(folder / "neo4j")
    except NoServerError as reason:
        print(f"Without Neo4j: {reason}", file=sys.stderr)
    else:
        try:
            os.environ["NEO4J_PASSWORD"] = server.password
            lines += _moving(folder, "Neo4j", server.url)
        finally:
            server.stop()
    return table(["50,000 concepts", "from", "import", "÷ rdflib's parse", "move one", "÷ import"], lines)


def _by_annif(known: pd.DataFrame, new: pd.DataFrame, folder: Path) -> list[float]:
    """The precision of the first suggestion, for each backend. The frames have `text` and `labels`."""
    if not (annif := shutil.which("annif")):
        return [np.nan, np.nan]
    iris = {
        label: f"<http://example.org/{n}>" for n, label in enumerate(sorted(set().union(*known.labels, *new.labels)))
    }
    (folder / "projects.cfg").write_text(_ANNIF)
    (folder / "v.tsv").write_text("".join(f"{iri}\t{label}\n" for label, iri in iris.items()))
    for name, rows in (("known", known), ("new", new)):
        lines = (
            f"{' '.join(text.split())}\t{' '.join(map(iris.get, own))}\n"
            for text, own in zip(rows.text, rows.labels, strict=True)
        )
        (folder / f"{name}.tsv").write_text("".join(lines))

    def call(*words: str) -> str:
        return subprocess.run([annif, *words], cwd=folder, capture_output=True, text=True, check=True).stdout

    call("load-vocab", "v", "v.tsv", "--language", "en", "--force")
    scores = []
    for backend in ("tfidf", "omikuji"):
        call("train", backend, "known.tsv")
        scores.append(
            float(re.search(r"Precision@1:\s*(\S+)", call("eval", backend, "new.tsv", "-m", "Precision@1"))[1])
        )
    return scores


def _filing(frame: pd.DataFrame, column: str, folder: Path) -> list[float]:
    """Each row is tested once. The peers get the words of the columns that ontostore reads as names or text."""
    whole = ontostore.import_(frame, filed_in=column)
    model, schema = whole.model, whole.schema
    worded = [name for name in frame if name == schema.id or schema.kinds.get(name) == "text"]
    facts = pd.DataFrame({"text": frame[worded].agg(" ".join, axis=1), "labels": model.filings.lists(model.ids)})
    facts["within"] = model.extents.transposed(len(frame)).lists(model.ids)
    right, belongs, confidence, by_svm, by_annif, met = [], [], [], [], [], []
    for known, new in KFold(_FOLDS, shuffle=True, random_state=0).split(frame):
        with ontostore.connect(tempfile.mkdtemp(dir=folder)) as store:
            stored = store.save("a", ontostore.import_(frame.iloc[known], filed_in=column))
            rows = frame.iloc[new].drop(columns=column)
            answers = stored.classify_table(rows).to_pandas()
            first = [ids.partition(" | ")[0] for ids in answers["suggestion ids"]]
            right += map(list.__contains__, facts.labels[new], first)
            belongs += map(list.__contains__, facts.within[new], first)
            confidence += answers["suggestion confidence"].fillna(0).tolist()
            store.curate("a").define()
            placed = store.get("a").classify_table(rows)["concept ids"].to_pylist()
            pairs = zip(placed, facts.within[new], strict=True)
            met += [set(ids.split(" | ")) <= set(own) for ids, own in pairs if ids != model.ids[0]]
        words, pairs = TfidfVectorizer(sublinear_tf=True), facts.iloc[known].explode("labels")
        svm = LinearSVC(random_state=0).fit(words.fit_transform(pairs.text), pairs.labels)
        by_svm += list(map(list.__contains__, facts.labels[new], svm.predict(words.transform(facts.text[new]))))
        by_annif.append(_by_annif(facts.iloc[known], facts.iloc[new], folder))
    error = calibration_error(np.array(confidence), np.array(belongs))
    defined = [len(met) / len(frame), np.mean(met) if met else np.nan]
    return [np.mean(right), np.mean(by_svm), *np.mean(by_annif, axis=0), error, *defined, _planted(frame, column)]


def _planted(frame: pd.DataFrame, column: str) -> float:
    """The share of 2% misfiled rows that are among three times as many first findings, over three draws."""
    shares = []
    for chance in map(np.random.default_rng, range(3)):
        rows, cells = chance.choice(len(frame), len(frame) // 50, replace=False), frame[column].to_numpy().copy()
        cells[rows] = [chance.choice(sorted(set(cells) - {own})) for own in cells[rows]]
        ontology = ontostore.import_(frame.assign(**{column: cells}), filed_in=column)
        first = {each.object for each in ontology.review().misfiled[: 3 * len(rows)]}
        shares.append(len(first.intersection(ontology.model.objects.take(rows))) / len(rows))
    return float(np.mean(shares))


def _filing_tables(data: Path, folder: Path) -> list[str]:
    def read(path: Path, column: str) -> tuple[pd.DataFrame, str]:
        frame = pd.read_csv(path, dtype=str, keep_default_na=False)
        return frame[frame[column] != ""].reset_index(drop=True), column

    groups = {
        "kept aside": {path.stem: read(path, "label") for path in sorted(data.glob("filed/*.csv"))},
        "used in tuning": {name: read(data / "catalogues" / f"{name}.csv", each) for name, each in _CATALOGUES.items()},
    }
    header = [
        "rows",
        "first suggestion right",
        "TF-IDF and a linear SVM",
        "Annif tfidf",
        "Annif Omikuji",
        "calibration error",
    ]
    header += ["placed by `define`'s rules", "of those, right", "planted mistakes found"]
    parts = []
    for title, tables in groups.items():
        if results := {name: _filing(*each, folder) for name, each in tables.items()}:
            lines = [[name, len(tables[name][0]), *percents(own)] for name, own in results.items()]
            parts.append(
                table([title, *header], [*lines, ["**mean**", "", *percents(np.nanmean([*results.values()], axis=0))]])
            )
    return parts


def run(data: Path | None) -> str:
    logging.disable(logging.CRITICAL)
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        folder, parts = Path(name), []
        if data:
            files = [_round_trip(path, folder) for path in sorted(data.glob("vocabularies/*"))]
            parts.append(table(["file", "concepts", "triples", "lost or added", "import", "÷ rdflib's parse"], files))
        return "\n\n".join([*parts, _large(folder), *(_filing_tables(data, folder) if data else [])])
