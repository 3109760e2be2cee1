import csv

import numpy as np

import ontostore
from tests.export import samples


def rows_of(ontology, folder) -> list[dict[str, str]]:
    ontology.export(folder / "out.csv", "csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def items(cell: str) -> set[str]:
    return set(cell.removeprefix("'").split(" | ")) - {""}


def test_a_lattice(tmp_path):
    lattice = samples.mixed(tmp_path)
    rows = {row["id"]: row for row in rows_of(lattice, tmp_path)}
    concepts = {concept.id: concept for concept in lattice.concepts if concept.size}
    assert rows.keys() == concepts.keys()
    for id, concept in concepts.items():
        row = rows[id]
        assert (row["label"], int(row["size"]), items(row["attributes"])) == (
            concept.label,
            concept.size,
            set(concept.intent),
        )
        assert items(row["parent ids"]) == {parent for child, parent in lattice.covers if child == id}
        below = [concepts[child].extent for child, parent in lattice.covers if parent == id and child in concepts]
        assert items(row["own objects"]) == set(concept.extent).difference(*below)


def test_an_approximate_ontology(tmp_path):
    ontology = samples.space(tmp_path)
    rows = rows_of(ontology, tmp_path)
    assert {row["id"]: (int(row["certain"]), int(row["possible"])) for row in rows} == {
        concept.id: (len(concept.lower), len(concept.upper)) for concept in ontology.concepts if concept.upper
    }
    for column in ("own certain objects", "own possible objects"):
        assert set().union(*(items(row[column]) for row in rows)) == set(ontology.model.objects)


def test_no_cell_runs_as_a_formula(tmp_path):
    names = ["=1+1", "+1+1", "-1+1", "@SUM(A1)"]
    crosses = ["X...", ".X..", "..X.", "...X"]
    (tmp_path / "in.cxt").write_text("\n".join(["B", "", "4", "4", "", *names, *names, *crosses]))
    cells = [cell for row in rows_of(ontostore.build(tmp_path / "in.cxt"), tmp_path) for cell in row.values()]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert all(cells.count(f"'{name}") == 3 for name in names)


def test_a_cell_never_outgrows_a_spreadsheet(tmp_path):
    (row,) = rows_of(ontostore.build(np.ones((9000, 1), bool)), tmp_path)
    *shown, rest = row["own objects"].split(" | ")
    assert len(row["own objects"]) <= 32_767
    assert rest == f"… and {9000 - len(shown)} more"
