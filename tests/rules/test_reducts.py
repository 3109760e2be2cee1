"""`reducts`, against trying every set of columns."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import ontostore
from tests.conftest import EXAMPLES


def determined(frame, columns, by):
    """The rows that no row with another decision equals in those columns."""
    groups = defaultdict(list)
    for row in frame.fillna("gap").to_dict("records"):
        groups[tuple(row[each] for each in columns)].append(tuple(row[each] for each in by))
    return sum(len(own) for own in groups.values() if len(set(own)) == 1)


def random_table(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice(["red", "green", "blue", None], (rng.integers(8, 50), 7), p=[0.6, 0.3, 0.05, 0.05])
    frame = pd.DataFrame(cells, columns=list("abcdefg"))
    frame.iloc[:2] = [["red"], ["green"]] * np.ones(7, object)
    noise = rng.random(len(frame)) < rng.choice([0, 0.3])
    return frame.assign(y=np.where((frame.a == frame.b) ^ noise, "same", "other"), h=frame.c)


@pytest.mark.parametrize("of_rows", [False, True])
def test_they_agree_with_the_definition(of_rows):
    for seed in range(25):
        frame = random_table(seed)
        columns = [each for each in frame if each != "y"]
        by = columns if of_rows else ["y"]
        whole = determined(frame, columns, by)
        fitting = (
            [list(some) for some in combinations(columns, size) if determined(frame, some, by) == whole]
            for size in range(9)
        )
        smallest = next(filter(None, fitting))
        losses = {
            each: whole - determined(frame, [other for other in columns if other != each], by) for each in columns
        }
        ontology = ontostore.build(frame, id="", label="y")
        found = ontology.reducts(rows=of_rows, max_reducts=99)
        assert (found.reducts, found.smallest, found.complete) == (smallest, True, True), seed
        assert (found.determined, found.losses, found.core) == (
            whole,
            losses,
            [each for each in columns if losses[each]],
        )

        first = ontology.reducts(rows=of_rows, max_reducts=1)
        assert (first.reducts[0] in smallest, first.smallest) == (True, True)
        assert not first.complete or len(smallest) == 1
        hurried = ontology.reducts(rows=of_rows, time_limit=1e-9)
        (own,) = hurried.reducts
        assert determined(frame, own, by) == whole and hurried.lower_bound <= len(smallest[0]) <= len(own)
        assert all(determined(frame, [other for other in own if other != each], by) < whole for each in own)
        assert hurried.smallest == (len(own) == hurried.lower_bound)


@pytest.mark.parametrize("make", ["taxonomy", "build", "approximate"])
def test_numbers_count_by_their_intervals_in_every_kind(make, run, tmp_path):
    rows = "".join(f"{n + 0.5},{n * 7 % 10 + 0.5},{'big' if n >= 20 else 'small'}\n" for n in range(40))
    (path := tmp_path / "it.csv").write_text(f"size,noise,sort\n{rows}1.5,3.5,\n")
    run(make, path, "--label", "sort", "--id", "")
    found = run("reducts", "it", "--json").json
    assert (found["reducts"], found["rows"], found["losses"]["noise"]) == ([["size"]], 40, 0)
    assert "these are all:\n  size\n" in run("reducts", "it").out


def test_what_has_no_columns_says_why(run):
    run("approximate", EXAMPLES / "colours.json")
    run("import", EXAMPLES / "garden.ttl")
    assert "has none" in run("reducts", "colours", status=2).err
    assert "nothing to compare" in run("reducts", "garden", status=2).err
