"""What an embedded store meets on other systems, and after a change of the engine's release."""

import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

import ontostore
from ontostore import files
from ontostore.store.engines.embedded import graph_file
from tests.store.samples import ANIMALS
from tests.store.test_format_1 import EXPECTED, FIXTURES, seen_in


def test_an_engine_that_does_not_load_is_named(run, monkeypatch):
    run("build", ANIMALS)
    monkeypatch.setitem(sys.modules, "ladybug._lbug", None)
    with ontostore.connect() as store:
        for use in (lambda: store.get("animals").classify({"flies"}), lambda: store.save("new", store.get("animals"))):
            with pytest.raises(ontostore.StoreError, match=r"ladybug, does not load.*_lbug") as refusal:
                use()
            assert "disk" not in str(refusal.value)
        assert [listing.name for listing in store.list()] == ["animals"]


def deny_as_windows_does(monkeypatch, method, times):
    """The catalogue is open in another process during the first few calls. Returns the denials still to come."""
    real, denials = getattr(Path, method), [PermissionError(13, "Access is denied")] * times

    def denying(*paths):
        if paths[-1].name == "catalogue.json" and denials:
            raise denials.pop()
        return real(*paths)

    monkeypatch.setattr(files, "_PAUSES", [0] * 5)
    monkeypatch.setattr(Path, method, denying)
    return denials


@pytest.mark.parametrize("method", ["replace", "read_bytes"])
def test_the_catalogue_is_waited_for(monkeypatch, method):
    denials = deny_as_windows_does(monkeypatch, method, 5)
    with ontostore.connect() as store:
        store.save("animals", ontostore.build(ANIMALS))
        assert (store.get("animals").version, denials) == (1, [])


def test_a_lasting_denial_is_an_error(monkeypatch):
    deny_as_windows_does(monkeypatch, "replace", 6)
    with ontostore.connect() as store, pytest.raises(ontostore.OntostoreError, match="Access is denied"):
        store.save("animals", ontostore.build(ANIMALS))


def test_a_read_only_store_of_another_engine_release_opens(tmp_path, monkeypatch):
    def read_only(*_):
        raise PermissionError(30, "Read-only file system")

    folder, temporary = tmp_path / "old", tmp_path / "temporary"
    temporary.mkdir()
    with zipfile.ZipFile(FIXTURES / "store.zip") as archive:
        archive.extractall(folder)
    before = sorted(folder.rglob("*"))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.setattr(graph_file, "locked", read_only)  # permissions would not stop root
    monkeypatch.setattr(graph_file, "_engine_release", lambda: "another")
    with ontostore.connect(folder) as store:
        for stored, expected in zip(store.versions("sample"), EXPECTED.values(), strict=True):
            assert seen_in(stored, expected["question"]) == expected
        assert store.check().problems == []
        assert list(temporary.iterdir())
    assert (sorted(folder.rglob("*")), list(temporary.iterdir())) == (before, [])
