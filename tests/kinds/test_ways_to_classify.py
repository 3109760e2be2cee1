"""One object in Cypher, many on arrays, and the table of answers must all say the same."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import ontostore
from ontostore.kinds import kind_named
from ontostore.progress import listening
from ontostore.similarity import distance
from ontostore.similarity.points import Points
from ontostore.text.formatting import safe_cell

MAKERS = {
    "lattice": ontostore.build,
    "pruned": lambda rows, **options: ontostore.build(rows, min_support=6, **options),
    "taxonomy": lambda rows, **options: ontostore.taxonomy(rows, by=["colour"], **options),
    "approximate": ontostore.approximate,
    "tolerance": lambda rows, **options: ontostore.approximate(
        rows, recipe={"similarity": {"tolerance": 0.7, "agreement": 0.6}}, **options
    ),
}
COLOURS = ["red", "=1+1", 'dark, "blue"', "a;-b"]


def random_rows(seed, count, strange=False):
    rng = random.Random(seed)

    def row(number):
        group = rng.randrange(4)
        values = {
            "weight": round(rng.gauss(10 * group, 4), 1) * (100 if strange and rng.random() < 0.1 else 1),
            "legs": rng.choice([0, 2, 4, *[3] * strange]),
            "colour": rng.choice([COLOURS[group]] * 4 + COLOURS + ["new"] * strange),
            "flies": rng.random() < group / 4,
            "eats": rng.sample(["seeds", "fish", "grass", *["rocks"] * strange], rng.randint(1, 2)),
            "kind": f"-kind {group % 3}",
        }
        kept = {key: value for key, value in values.items() if rng.random() > (0.25 if strange else 0.05)}
        return {"name": f"@{number}, the first", **kept}

    return list(map(row, range(count)))


def made(kind, seed):
    return MAKERS[kind](pd.DataFrame(random_rows(seed, 80)), id="name", label="kind")


def as_cells(answer):
    return {
        "name": answer.object,
        "prediction": answer.prediction,
        "confidence": answer.confidence,
        "sure": answer.sure,
        "verdict": answer.verdict,
        "concepts": " | ".join(each.label for each in answer.concepts),
        "concept ids": " | ".join(each.id for each in answer.concepts),
        "possible": " | ".join(each.label for each in answer.possible if each not in answer.concepts),
        "reason": answer.reason,
    }


@pytest.mark.parametrize("kind", MAKERS)
def test_cypher_and_arrays_agree(store, name, kind):
    ontology, rows = made(kind, 0), random_rows(1, 30, strange=True)
    stored = store.save(name, ontology)
    assert [stored.classify(row) for row in rows] == stored.classify_all(rows) == ontology.classify_all(rows)
    for own in ontology.model.objects[:10]:
        assert stored.classify_object(own) == ontology.classify_object(own)


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("seed", range(3))
def test_batches_and_tables_agree_with_single_answers(kind, seed, monkeypatch):
    ontology, rows = made(kind, seed), random_rows(seed + 10, 150, strange=True)
    answers = [ontology.classify(row) for row in rows]
    assert len({answer.reason for answer in answers}) > 3
    monkeypatch.setattr(
        type(kind_named(ontology.kind).classifier(ontology.curated, None, None)), "batch_size", 16 + 27 * seed
    )
    steps = []
    with listening(lambda *step: steps.append(step)):
        assert ontology.classify_all(rows) == answers
    assert steps[-1] == ("Classifying", 150, 150)
    assert ontology.classify_table(rows).to_pylist() == list(map(as_cells, answers))

    written, again, expected = io.BytesIO(), io.BytesIO(), io.StringIO()
    ontology.classify_to(rows, written)
    ontology.write_answers(answers, again)
    cells = [as_cells(answer) | {"sure": str(answer.sure).lower()} for answer in answers]
    lines = ([safe_cell(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in cells)
    csv.writer(expected).writerows([cells[0], *lines])
    assert written.getvalue().decode("utf-8-sig") == again.getvalue().decode("utf-8-sig") == expected.getvalue()


def test_the_table_has_plain_types_and_distinct_headings():
    frame = pd.DataFrame(random_rows(0, 40)).rename(columns={"name": "reason"})
    table = ontostore.taxonomy(frame, id="reason", label="kind").classify_table(frame)
    assert table.column_names[0] == "reason (2)"
    assert table.schema.types == [pa.string(), pa.string(), pa.float64(), pa.bool_(), *[pa.string()] * 5]
    with pytest.raises(TypeError, match="'label'"):
        ontostore.taxonomy(frame).classify_table(frame, label="kind")


@pytest.mark.parametrize("kind", MAKERS)
def test_an_unseen_category_is_never_sure(kind):
    answer = made(kind, 0).classify(random_rows(0, 1)[0] | {"colour": "new"}, sure_at=0.1)
    assert (answer.unseen, answer.sure) == ({"colour": "new"}, False)
    assert (answer.confidence or 0) <= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_finds_the_same_neighbours_as_numpy(seed, monkeypatch):
    frame = pd.DataFrame(random_rows(seed, 1_300)).assign(swims=np.arange(1_300) % 3 == 0)
    model = ontostore.approximate(frame[:200], id="name", label="kind").model
    points = Points.of(ontostore.taxonomy(frame, id="name", label="kind", max_concepts=1).model.table, model.similarity)
    crosses = distance.plain_crosses(points.values, points.features) & bool(seed)
    found = []
    for worth_compiling in (np.inf, 0):
        monkeypatch.setattr(distance, "_WORTH_COMPILING", worth_compiling)
        found.append(distance.Targets(points.values, points.features, crosses).nearest(points.values[:, :400], 40))
    assert np.array_equal(*found)
