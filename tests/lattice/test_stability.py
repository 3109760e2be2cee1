"""Stability, against trying every subset of a concept's members."""

from itertools import product

import numpy as np
import pytest

import ontostore
from ontostore.kinds.lattice import stability
from tests.conftest import EXAMPLES


def plain(matrix, concept):
    """Its stability, and how few members can be missing from a subset that shares more."""
    rows = matrix[[int(each) - 1 for each in concept.extent]]
    subsets = np.array(list(product([False, True], repeat=len(rows))), bool).reshape(2 ** len(rows), len(rows))
    shares_more = (~(subsets @ ~rows)).sum(axis=1) > len(concept.intent)
    return 1 - shares_more.mean(), (~subsets[shares_more]).sum(axis=1).min(initial=len(rows))


@pytest.mark.parametrize("size", [{}, {"min_support": 4}, {"aoc": True}])
@pytest.mark.parametrize("compiling_from", [0, 10**9])
def test_it_agrees_with_the_definition(size, compiling_from, monkeypatch):
    monkeypatch.setattr(stability, "_WORTH_COMPILING", compiling_from)
    monkeypatch.setattr(stability, "is_loaded", lambda _: False)
    for seed in range(6):
        rng = np.random.default_rng(seed)
        matrix = rng.random((11, [6, 70][seed % 2])) < [0.6, 0.06][seed % 2]
        for concept in ontostore.build(matrix, **size).concepts:
            share, margin = plain(matrix, concept)
            assert (concept.stability, *concept.stability_bounds) == pytest.approx([share] * 3, abs=1e-11)
            assert concept.stability_margin == margin


def test_where_it_is_too_costly_it_lies_within_the_bounds():
    matrix = np.random.default_rng(0).random((17, 90)) < 0.75
    inexact = [each for each in ontostore.build(matrix, min_support=15).concepts if len({*each.stability_bounds}) > 1]
    for concept in inexact[:6]:
        assert (
            concept.stability == concept.stability_bounds[0] <= plain(matrix, concept)[0] <= concept.stability_bounds[1]
        )
    assert len(inexact) > 3


def test_members_in_many_words_count_alike():
    matrix = np.ones((300, 3), bool)
    matrix[[63, 64, 255], 0] = matrix[[64, 299], 1] = matrix[100:200, 2] = False
    top = ontostore.build(matrix).concepts[0]
    assert (top.stability, top.stability_margin) == (1 - 1 / 8 - 1 / 4 + 1 / 16, 2)


def test_it_is_shown_and_chooses_what_is_drawn(run, tmp_path):
    run("build", EXAMPLES / "animals.csv")
    concepts = run("show", "animals", "--json").json["concepts"]
    with ontostore.connect() as store:
        assert store.get("animals").to_dataframe()["stability"].tolist() == [each["stability"] for each in concepts]
    assert f"stability: {concepts[1]['stability']:.4f}" in run("show", "animals", concepts[1]["id"]).out
    assert "the most stable" in run("draw", "animals", "--stable", "--max-concepts", 6, "-o", tmp_path / "it.svg").err
    drawing = (tmp_path / "it.svg").read_text("utf-8")
    drawn, others = ([each["stability"] for each in concepts[1:-1] if (each["id"] in drawing) == way] for way in (1, 0))
    assert len(drawn) == 5 and min(drawn) >= max(others)
    run("taxonomy", EXAMPLES / "instruments.csv")
    assert "Only a lattice" in run("draw", "instruments", "--stable", "-o", tmp_path / "it.svg", status=2).err
