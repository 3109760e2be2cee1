"""What scripts rely on: JSON shapes, streams and exit statuses."""

import json
import os
import subprocess
import sys

import pytest

from ontostore.cli.options import record_of
from ontostore.text.names import split_names
from tests.store.samples import ANIMALS, write_context

# Table 1 of Jabbari and Stoffel.
TABLE_1 = {"0": set("bce"), "1": set("ad"), "2": set("bd"), "3": set("e"), "4": set("ac")}


@pytest.fixture
def table_1(tmp_path):
    return write_context(tmp_path / "table1.cxt", TABLE_1)


def test_the_main_job(run, location, name, table_1):
    built = run("build", table_1, "--name", name, "--json").json
    assert (built["name"], built["version"], built["kind"]) == (name, 1, "lattice")
    assert built["counts"] == {"objects": 5, "attributes": 5, "concepts": 11, "covers": 18}

    shown = run("show", name, "--json").json
    by_id = {concept["id"]: concept for concept in shown["concepts"]}
    assert (len(by_id), len(shown["covers"])) == (11, 18)
    assert all(set(by_id[child]["extent"]) < set(by_id[parent]["extent"]) for child, parent in shown["covers"])

    for has, expected in {"a,b,d": [["a", "d"], ["b", "d"]], "b,c": [["b"], ["c"]], "": [[]]}.items():
        answer = run("classify", name, "--has", has, "--json").json
        assert sorted(concept["intent"] for concept in answer["concepts"]) == expected
        assert (answer["possible"], answer["unknown"], answer["prediction"]) == ([], False, None)
    assert [each["object"] for each in run("classify", name, table_1, "--json").json_lines] == list(TABLE_1)

    count = "MATCH (c:Concept {version: $version}) WHERE c.size = $size RETURN count(c) AS n"
    assert run("query", name, count, "--param", "size=1", "--json").json_lines == [{"n": 4}]
    assert run("find", name, "--has", "b", "--json").json["members"] == ["0", "2"]
    assert {"name": name, "versions": [1]} in run("list", "--json").json


def test_a_history_from_add_to_restore(run, location, name, table_1, tmp_path):
    run("build", table_1, "--name", name)
    more = write_context(tmp_path / "more.cxt", {"5": set("af")})
    assert run("add", name, more, "-m", "one more", "--json").json["counts"]["attributes"] == 6
    changes = run("diff", f"{name}@1", f"{name}@2", "--json").json
    assert ["a", "f"] in [concept["intent"] for concept in changes["added"]]
    assert "a  (3 objects" in run("diff", f"{name}@1", name).out
    assert run("merge", f"{name}@1", name, "--name", f"{name}-2", "--json").json["counts"]["objects"] == 6

    run("dump", name, "-o", tmp_path / "backup")
    assert "--yes" in run("drop", name, status=2).err
    assert run("drop", name, "--yes", "--json").json == {"name": name, "dropped": [1, 2]}
    restored = run("restore", tmp_path / "backup", "--json").json
    assert (restored["version"], restored["message"]) == (2, "one more")
    assert "no damage" in run("check", name).out
    assert run("migrate", "--json").json == {"applied": []}


@pytest.mark.parametrize(("reply", "status", "left"), [("y", 0, []), ("n", 1, [{"name": "animals", "versions": [1]}])])
def test_drop_asks_at_a_terminal(run, reply, status, left):
    pty = pytest.importorskip("pty")
    run("build", ANIMALS)
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "w") as keys, os.fdopen(terminal) as stdin:
        print(reply, file=keys, flush=True)
        done = subprocess.run([sys.executable, "-m", "ontostore", "drop", "animals"], stdin=stdin, capture_output=True)
    assert (done.returncode, b"animals@1" in done.stderr) == (status, True)
    assert run("list", "--json").json == left


def test_a_pruned_version_says_so(run):
    assert "at least 7 objects" in run("build", ANIMALS, "--min-support", "50%").out
    assert run("show", "animals", "--json").json["min_support"] == 7


def test_check_fails_on_damage(run, tmp_path):
    run("build", ANIMALS)
    next(tmp_path.rglob("copy.zip")).write_bytes(b"")
    assert "animals@1" in run("check", status=1).out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["build", "absent.csv"], "absent.csv"),
        (["build", "-"], "--name"),
        (["build", ANIMALS, "--label", "coverin"], "'covering'"),
        (["build", ANIMALS, "--max-concepts", "5"], "--min-support"),
        (["build", ANIMALS, "--store", ANIMALS], "is a file"),
        (["classify", "animal", "--has", "flies"], "'animals'"),
        (["classify", "animals"], "exactly one"),
        (["classify", "animals", "--has", "flies", "--row", "flies=yes"], "exactly one"),
        (["classify", "animals", "--row", "flies"], "COLUMN=VALUE"),
        (["classify", "animals", "--row", "weight_kg=heavy"], "heavy"),
        (["classify", "animals", "--object", "bats"], "'bat'"),
        (["query", "animals", "MATCH (c) RETURN c"], "$version"),
        (["label", "animals", "zzz", "Name"], "zzz"),
        (["dump", "animals", "-o", "no/such/folder/file"], "folder"),
    ],
)
def test_bad_input_is_one_message_and_stores_nothing(run, words, cause):
    run("build", ANIMALS)
    outcome = run(*words, status=2)
    assert (outcome.out, len(outcome.err.splitlines())) == ("", 1)
    assert cause in outcome.err
    assert run("list", "--json").json == [{"name": "animals", "versions": [1]}]


def test_names_may_hold_the_separators():
    assert split_names(["a, b,c", "x>=1,5"], ["a, b", "c", "x≥1,5"]) == ["a, b", "c", "x>=1,5"]
    assert record_of(["a=b=c", "d=e=f"], ["a=b"]) == {"a=b": "c", "d": "e=f"}


HEAVY = {"numba", "scipy", "pandas", "pyarrow", "rdflib", "neo4j", "rich"}


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], HEAVY - {"rich"} | {"ladybug"}),
        (["build", str(ANIMALS)], HEAVY - {"pyarrow"}),
        (["classify", "animals", "--row", "flies=yes"], HEAVY),
    ],
    ids=["help", "build", "classify"],
)
def test_small_jobs_load_nothing_heavy(run, words, unwanted):
    run("build", ANIMALS)
    script = (
        "import atexit, json, sys; from ontostore.cli import main; "
        "atexit.register(lambda: print(json.dumps(list(sys.modules)))); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, encoding="utf-8", check=True)
    assert unwanted & set(json.loads(done.stdout.splitlines()[-1])) == set()
