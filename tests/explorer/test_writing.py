"""The routes of `serve --edit`, and who may use them."""

import json
import socket
import threading
from urllib.parse import urlsplit

import pytest

import ontostore
from ontostore.explorer import uploads
from ontostore.progress import report
from tests.conftest import EXAMPLES
from tests.explorer import examples
from tests.explorer.screen import embedded_only

ANIMALS = (EXAMPLES / "animals.csv").read_bytes()


@pytest.fixture
def server_options():
    return {"edit": True}


def test_build_curate_update_and_go_back(store, client, name):
    path, recipe = f"/ontologies/{name}", json.dumps({"ignore": ["lays_eggs"], "taxonomy": {"by": ["covering"]}})
    reading = client.post("/readings", params={"recipe": recipe}, content=ANIMALS).json()
    roles = {column["name"]: column["role"] for column in reading["columns"]}
    assert (roles["name"], roles["lays_eggs"], roles["weight_kg"]) == ("id", "ignored", "number")
    asked = {"params": {"name": name, "recipe": recipe, "filename": "animals.csv"}, "content": ANIMALS}
    assert client.post("/ontologies", **asked).json()["reference"] == f"{name}@1"
    assert store.get(name).origin.file == "animals.csv"
    assert "already" in client.post("/ontologies", **asked).json()["confirm"]

    tiny = {"label": "tiny", "where": ["weight_kg<0.7"], "under": "fur"}
    assert client.post(f"{path}/concepts?dry_run=true", json=tiny).json()["joined"] == ["bat"]
    assert client.post(f"{path}@1/concepts", json=tiny).json()["version"] == 2
    assert client.patch(f"{path}@1/concepts/fur", json={"label": "late"}).status_code == 409
    assert client.patch(f"{path}/concepts/tiny", json={"synonyms": ["wee"]}).json()["concept"]["synonyms"] == ["wee"]

    corrected = ANIMALS.replace(b"bat,", b"shrew,")
    changes = client.post(f"{path}/update?dry_run=true", content=corrected).json()["changes"]["page"]
    assert (changes["objects_added"], changes["objects_removed"], store.get(name).version) == (["shrew"], ["bat"], 2)
    assert [client.post(f"{path}/update", content=corrected).json()["version"] for _ in range(2)] == [3, 3]
    assert client.post(f"{path}/update", content=b"\n".join(ANIMALS.splitlines()[:3])).status_code == 409
    assert client.delete(f"{path}/concepts/tiny").json()["version"] == 4
    assert client.post(f"{path}@2/revert").json()["version"] == 5
    assert client.get(f"{path}/concepts/tiny/members").json()["certain"] == ["bat"]
    assert [each["command"] for each in client.get(f"{path}/versions?limit=2").json()] == ["revert", "curate"]


@embedded_only
@pytest.mark.parametrize("kind", ["lattice", "approximate"])
def test_progress_comes_as_lines_that_end_in_the_answer(store, client, kind):
    headers = {"Accept": "application/x-ndjson"}
    for body, status in ((ANIMALS, 200), (b" ", 400)):
        text = client.post(f"/ontologies?name=a&kind={kind}&yes=true", content=body, headers=headers).text
        *steps, last = map(json.loads, text.splitlines())
        assert all("step" in step for step in steps)
        assert last["status"] == status
    assert last["answer"]["error"].startswith("table.csv is empty")
    assert store.get("a").kind == kind


@embedded_only
def test_building_and_updating_take_the_reading_options(store, client):
    rows, options = b"Parts\nname,kind\na,bolt\nb,\nc,nut\nd,\n", "header=2&fill_down=true&format=csv&filename=a.xlsx"
    assert client.post(f"/ontologies?name=a&kind=lattice&{options}", content=rows).status_code == 200
    assert client.post(f"/ontologies/a/update?{options}", content=rows + b"e,\n").json()["version"] == 2
    assert store.get("a").find({"kind=nut"}).members == ["c", "d", "e"]
    with pytest.raises(TypeError, match="dryrun"):
        store.update("a", relearn=True, dryrun=True)


@embedded_only
def test_a_refusal_carries_the_options_that_settle_it(store, client):
    days = b"name,day\na,01/02/2020\nb,03/04/2020\n"
    options = client.post("/ontologies?name=a", content=days).json()["options"]
    assert [(each["name"], each["value"]) for each in options] == [("dates", "day-first"), ("dates", "month-first")]
    recipe = json.dumps({options[0]["name"]: options[0]["value"]})
    assert client.post("/ontologies", params={"name": "a", "recipe": recipe}, content=days).status_code == 200
    assert "yes" in [each["name"] for each in client.post("/ontologies?name=a", content=ANIMALS).json()["options"]]


@embedded_only
def test_an_upload_names_no_file_and_has_a_limit(store, client, tmp_path, monkeypatch):
    (tmp_path / "recipe.toml").write_text('id = "name"')
    for params, cause in [
        ({"recipe": str(tmp_path / "recipe.toml")}, "Cannot read the recipe"),
        ({"recipe": json.dumps(str(tmp_path / "recipe.toml"))}, "Cannot read the recipe"),
        ({"recipe": '{"source": "x"}'}, "no key 'source'"),
        ({"filename": "program.py"}, "no name of a table"),
        ({"filename": "-"}, "no name of a table"),
        ({"format": "py"}, "no format 'py'"),
    ]:
        response = client.post("/ontologies", params={"name": "a", **params}, content=ANIMALS)
        assert (response.status_code, cause in response.json()["error"]) == (400, True), params
    client.post("/ontologies", params={"name": "a", "filename": str(tmp_path / "x.csv")}, content=ANIMALS)
    assert (store.get("a").origin.file, (tmp_path / "x.csv").exists()) == ("x.csv", False)
    monkeypatch.setattr(uploads, "MOST_UPLOAD_BYTES", 2**20)
    assert "1 MiB" in client.post("/readings", content=b"a\n" * 2**20).json()["error"]


@embedded_only
def test_no_other_page_can_write(store, client, url):
    examples.taxonomy(store, "animals")
    paths = client.get("/openapi.json").json()["paths"]
    writes = [(method, path) for path in paths for method in paths[path] if method != "get" and "classify" not in path]
    assert len(writes) == 17
    elsewhere = [{"Origin": "http://localhost:1"}, {"Origin": "null"}, {"Origin": url, "Sec-Fetch-Site": "same-site"}]
    for method, path in writes:
        for headers in elsewhere:
            address = path.format(reference="animals@1", id="fur")
            assert client.request(method, address, headers=headers).status_code == 403, (path, headers)
    assert client.post("/ontologies/animals@1/revert", headers={"Origin": url}).json()["version"] == 2


@embedded_only
def test_a_write_refuses_what_it_does_not_know(store, client):
    examples.taxonomy(store, "animals")
    description, before = client.get("/openapi.json").json(), client.get("/ontologies/animals").json()
    corrected, path = ANIMALS.replace(b"bat,", b"shrew,"), "/ontologies/animals@1"
    sheet = client.get(f"{path}/exports/csv.csv").content.replace(b",fur,", b",pelts,", 1)
    writes = [
        ("POST", "/readings?", corrected),
        ("POST", "/ontologies?name=other&", corrected),
        ("POST", "/recognitions?", corrected),
        ("POST", f"{path}/add?", corrected),
        ("POST", f"{path}/update?", corrected),
        ("POST", f"{path}/concepts/fur/move?", {"under": ["feathers"]}),
        ("POST", f"{path}/concepts/fur/restore?", {}),
        ("POST", f"{path}/define?", {"concepts": []}),
        ("POST", f"{path}/import?", sheet),
        ("POST", f"{path}/concepts?", {"label": "tiny", "where": ["weight_kg<0.7"]}),
        ("PATCH", f"{path}/concepts/fur?", {"label": "pelts"}),
        ("DELETE", f"{path}/concepts/fur?", {}),
        ("POST", f"{path}/revert?", {}),
        ("POST", f"{path}/undo?", {}),
        ("POST", f"{path}/release?tag=1&", {}),
        ("PATCH", f"{path}/scheme?", {"title": "Animals"}),
        ("PATCH", f"{path}/filings?", b'{"bat": {"feathers": true}}'),
    ]
    assert len(writes) == sum(method != "get" for methods in description["paths"].values() for method in methods) - 1

    def refusal(method, address, body=None, **more):
        response = client.request(method, address, **{"json" if isinstance(body, dict) else "content": body}, **more)
        assert response.status_code == 400, (address, response.text)
        return response.json()["error"]

    for method, address, body in writes:
        assert "no parameter 'dryrun'" in refusal(method, f"{address}dryrun=true", body)
        assert "dry_run" in refusal(method, f"{address}dry_run", body)
        assert "'dry_run'" in refusal(method, f"{address}dry_run=true&dry_run=false", body)
        assert "form" in refusal(method, address, files={"file": corrected}, data={"dry_run": "true"})
        if isinstance(body, dict):
            assert ("dry_run" if body else "no body") in refusal(method, address, body | {"dry_run": True})
    method, address, body = writes[1]
    assert "no parameter 'dry_run'" in refusal(method, f"{address}dry_run=true", body)
    assert "Did you mean 'dry_run'" in refusal("DELETE", f"{path}/concepts/fur?dryrun=true")
    assert (len(store.list()), client.get("/ontologies/animals").json()) == (1, before)
    assert client.post(f"{path}/revert", json={}).json()["version"] == 2


@embedded_only
@pytest.mark.parametrize("accept", ["application/json", "application/x-ndjson"])
def test_an_abandoned_request_stops_its_work(store, url, monkeypatch, accept):
    begun, stopped, over = (threading.Event() for _ in range(3))

    def endless(*_, **__):
        begun.set()
        try:
            while not over.wait(0.01):
                report("Learning concepts")
        finally:
            stopped.set()

    monkeypatch.setattr(ontostore, "taxonomy", endless)
    with socket.create_connection((urlsplit(url).hostname, urlsplit(url).port)) as connection:
        head = f"POST /ontologies?name=a HTTP/1.1\r\nHost: localhost\r\nAccept: {accept}\r\nContent-Length: 1\r\n\r\n"
        connection.sendall(f"{head}x".encode())
        assert begun.wait(30)
    was_stopped = stopped.wait(30)
    over.set()
    assert was_stopped
    assert store.list() == []


@embedded_only
def test_an_import_takes_the_reading_options_and_an_update_drops_a_column(store, client):
    assert client.post("/ontologies?name=a&kind=taxonomy", content=ANIMALS).status_code == 200
    edits = b"Edits\nid,label,rule\n,bats,flies=yes & gives_milk=yes\n"
    assert client.post("/ontologies/a/import?header=9", content=edits).status_code == 400
    assert client.post("/ontologies/a/import?header=2", content=edits).status_code == 200
    assert client.post("/ontologies/a/update?relearn=true&ignore=covering", content=ANIMALS).status_code == 200
    assert "covering" in store.get("a").schema.ignored
