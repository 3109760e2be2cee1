"""`factors`, against trying every choice of concepts."""

import csv
import io
import time
from functools import reduce
from itertools import combinations, product
from operator import or_

import numpy as np
import pytest

import ontostore
from ontostore import Cypher
from ontostore.kinds.taxonomy import factors
from ontostore.kinds.taxonomy.factors import covering
from tests.conftest import EXAMPLES

PERMISSIONS = EXAMPLES / "permissions.csv"


def plain_fewest(matrix, needed):
    rectangles = set()
    for chosen in product([False, True], repeat=matrix.shape[1]):
        rows = matrix[:, list(chosen)].all(axis=1)
        rectangles.add(int.from_bytes(np.packbits(np.outer(rows, matrix[rows].all(axis=0)))))
    return next(
        count
        for count in range(1, 99)
        if any(reduce(or_, some).bit_count() >= needed for some in combinations(rectangles, count))
    )


def explained(ontology, shape):
    found = np.zeros(shape, bool)
    for concept in ontology.concepts[1:]:
        found[np.ix_([int(each) - 1 for each in concept.extent], [int(each) - 1 for each in concept.intent])] = True
    return found


@pytest.mark.parametrize("cover", [1, 0.85, 0.6])
def test_they_are_the_fewest_that_cover_that_share(cover):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        matrix = rng.random((8, 6)) < rng.uniform(0.3, 0.8)
        matrix = matrix[[*range(8), 0, 0]][:, [*range(6), 1]]
        made, needed = ontostore.factors(matrix, cover=cover), cover * matrix.sum() - 1e-9
        assert (made.factors, made.fewest, len(made.concepts) - 1) == (
            plain_fewest(matrix, needed),
            True,
            made.factors,
        ), seed
        covered, listed = explained(made, matrix.shape), made.coverage()
        assert not (covered & ~matrix).any() and covered.sum() == listed.covered >= needed
        left = {(int(row) - 1, int(each) - 1) for row, own in listed.left_over.items() for each in own}
        assert left == set(map(tuple, np.argwhere(matrix & ~covered).tolist()))
        assert {name: set(ids) for name, ids in listed.objects.items()} == {
            name: {each.id for each in made.classify_object(name).concepts if each.rule} for name in listed.objects
        }


def test_the_solver_finds_what_the_greedy_method_does_not():
    """Everybody lacks one attribute. By Sperner's theorem, six take four factors."""
    matrix = ~np.eye(6, dtype=bool)
    assert (ontostore.factors(matrix).factors, ontostore.factors(matrix).fewest) == (4, True)


@pytest.mark.parametrize("cover", [1, 0.9])
@pytest.mark.parametrize("limit", ["time", "candidates"])
def test_past_a_limit_it_gives_a_cover_and_a_bound(cover, limit, monkeypatch):
    monkeypatch.setattr(covering, "_MOST_CANDIDATES", 5 if limit == "candidates" else 10**6)
    matrix = ~np.eye(9, dtype=bool)
    made = ontostore.factors(matrix, cover=cover, time_limit=1e-9 if limit == "time" else None)
    assert (made.fewest, 1 <= made.lower_bound <= 5, "at least" in made.notes[-1]) == (False, True, True)
    assert explained(made, matrix.shape).sum() >= cover * matrix.sum()


def test_roles_are_named_updated_and_learnt_again(store, name, run, tmp_path):
    made = run("factors", PERMISSIONS, "--name", name, "--cover", "98%", "--json").json
    assert (made["kind"], made["factors"], made["fewest"]) == ("taxonomy", 5, True)
    assert made["left_over"] == {"u07": ["approve payments"]}
    managers = store.get(name).find(["approve leave"]).concept.id
    run("label", name, managers, "Managers")
    (later := tmp_path / "later.csv").write_text(PERMISSIONS.read_text() + "=u99,run backups\n=u99,read mail\n")
    assert "=u99: read mail, run backups" in run("update", name, later).err
    rows = list(csv.reader(io.StringIO(run("coverage", name, "-o", "-").out)))
    assert ["'=u99", "", "", "run backups"] in rows and ["u18", "Managers", managers, ""] in rows
    run("update", name, "--relearn")
    assert store.get(name).find(["Managers"]).concept.id == managers
    assert store.get(name).coverage().covered >= 0.98 * store.get(name).coverage().crosses
    assert "Managers" in run("coverage", name).out
    assert store.check(name).problems == []


def test_a_table_is_scaled_first():
    made = ontostore.factors(EXAMPLES / "animals.csv")
    assert (made.coverage().left_over, made.fewest, made.factors < 14) == ({}, True, True)
    assert len(set(made.labels)) == len(made.labels)


def test_neo4j_gives_pairs_or_nodes_to_link(driver, neo4j_store, name):
    label = name.replace("-", "")
    pairs = list(csv.reader(PERMISSIONS.read_text().splitlines()))[1:]
    driver.execute_query(
        f"UNWIND $pairs AS pair MERGE (u:{label} {{name: pair[0]}}) CREATE (u)-[:MAY]->(:Right {{name: pair[1]}})",
        pairs=pairs,
    )
    match = f"MATCH (u:{label})-[:MAY]->(r) RETURN"
    assert ontostore.factors(Cypher(f"{match} u.name, r.name", neo4j_store)).factors == 6
    made = ontostore.factors(Cypher(f"{match} u, collect(r.name) AS may", neo4j_store))
    assert (made.factors, "Linked 21 nodes by IN_CONCEPT." in neo4j_store.save(name, made, link=True).notes) == (
        6,
        True,
    )


def test_what_has_no_factors_says_why(run, monkeypatch):
    for options, reason in ((["--cover", "95"], "up to 1"), (["--time-limit", "0"], "above 0")):
        assert reason in run("factors", PERMISSIONS, *options, status=2).err
    with pytest.raises(ontostore.InputError, match="no crosses"):
        ontostore.factors(np.zeros((2, 2), bool))
    with pytest.raises(ontostore.InputError, match="Only a taxonomy"):
        ontostore.build(np.eye(2, dtype=bool)).coverage()
    monkeypatch.setattr(factors, "MOST_CONCEPTS", 4)
    assert "--cover 0.8" in run("factors", PERMISSIONS, status=2).err


def test_a_cover_without_proof_has_no_more_factors_than_columns(monkeypatch):
    monkeypatch.setattr(covering, "_MOST_CANDIDATES", 200)
    crosses = np.random.default_rng(0).random((80, 20)) < 0.6
    extents, least = covering.fewest(crosses, crosses, crosses.sum(), covering.Budget(time.monotonic() + 5, 99))
    assert least <= len(extents) <= 20
    assert (extents.T @ covering.intents_of(extents, crosses) == crosses).all()


def test_a_new_column_of_a_matrix_is_left_over(store, name, tmp_path):
    (path := tmp_path / "rights.csv").write_text("user,read,write\na,1,1\nb,1,0\nc,0,1\n")
    store.save(name, ontostore.factors(path))
    path.write_text("user,read,write,iam.roles.setPolicy\na,1,1,0\nb,1,0,1\nc,0,1,0\n")
    updated = store.update(name, path)
    assert (updated.coverage().left_over, updated.drift.unplaced) == ({"b": ["iam.roles.setPolicy"]}, {})
    assert any("iam.roles.setPolicy" in each.definition for each in store.update(name, path, relearn=True).concepts)
