"""The HTTP API, on a real server and both engines."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx
import msgspec
import pandas as pd
import pytest
from rdflib import SKOS, Graph

import ontostore
from ontostore.explorer.form import form_of
from ontostore.explorer.guards import MOST_BYTES
from tests.draw.pictures import Picture
from tests.explorer import examples
from tests.explorer.conftest import serving
from tests.explorer.screen import embedded_only


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.parametrize("make", [examples.animals, examples.iris, examples.taxonomy])
def test_a_walk_from_the_top_finds_the_whole_ontology(store, client, name, make):
    stored, path = make(store, name), f"/ontologies/{name}"
    assert {"name": name, "versions": [1]} in client.get("/ontologies").json()
    concepts, covers = {concept.id: concept for concept in stored.concepts}, set()
    reached = [client.get(path).json()["top"]]
    for id in reached:
        page, members = (client.get(f"{path}/concepts/{id}{part}").json() for part in ("", "/members?limit=1000"))
        concept = concepts[id]
        assert (page["concept"]["label"], page["concept"].get("intent")) == (concept.label, concept.intent)
        assert members["certain"] == (concept.lower if concept.extent is None else concept.extent)
        assert set(members["possible"]) == set(concept.upper or ()) - set(members["certain"])
        assert members["values"].keys() == {*members["certain"], *members["possible"]}
        covers |= {(id, parent["id"]) for parent in page["parents"]}
        reached += [child["id"] for child in page["children"] if child["id"] not in reached]
    assert set(reached) == set(concepts)
    assert covers == set(stored.covers)
    twigs, bottom = client.get(f"{path}/tree").json(), stored.model.empty_bottom
    covers = {cover for cover in covers if bottom is None or cover[0] != stored.model.ids[bottom]}
    assert {(child, twig["id"]) for twig in twigs for child in twig["children"]} == covers
    assert all(twig["child_count"] == len(twig["children"]) for twig in twigs)


@embedded_only
def test_an_approximate_concepts_page_has_its_overlaps(store, client):
    stored = examples.iris(store, "iris")
    widest = stored.curated.overlaps()[0]
    for one, other in (widest.concepts, widest.concepts[::-1]):
        overlaps = client.get(f"/ontologies/iris/concepts/{one.id}").json()["overlaps"]
        assert (other.id, len(widest.objects)) in [(each["concept"]["id"], each["count"]) for each in overlaps]


def test_pages_take_only_what_they_show(store, client, name):
    top = examples.large(store, name).curated.concept_at(0).id
    path, model = f"/ontologies/{name}", store.get(name).model
    vars(model).pop("ids", None)
    page = client.get(f"{path}/concepts/{top}").json()
    pages = [client.get(f"{path}/concepts/{top}/children?offset={offset}").json() for offset in range(0, 200, 40)]
    assert len({child["id"] for children in pages for child in children}) == page["child_count"] > len(page["children"])
    for address in ("", "/tree", "/diagram", f"/diagram?around={pages[0][0]['id']}", "/search?text=a1"):
        assert len(client.get(path + address).raise_for_status().content) < 60_000
    assert "ids" not in vars(store.get(name).model)


def test_search(store, client, name):
    stored = examples.animals(store, name)
    mammals = stored.label(stored.find({"gives_milk"}).concept.id, "Säugetiere", lang="de")

    def search(text):
        hits = client.get(f"/ontologies/{name}/search", params={"text": text}).json()
        return [(hit["kind"], hit["name"], hit["size"] or hit["concept"]["size"]) for hit in hits]

    assert search("FLIES")[0] == ("attribute", "flies", 3)
    assert search("penguin emp") == [("object", "emperor penguin", 1)]
    for text in ("aquatic gives", "gives_milk, aquatic", "aquatic,gives_milk"):
        assert search(text)[0] == ("concept", "aquatic, gives_milk", 3)
    furry = stored.find({"covering=fur", "gives_milk"}).concept
    assert search("fur milk")[0] == ("concept", furry.label, furry.size)
    assert search(">=100")[0] == ("attribute", "weight_kg≥100", 4)
    assert search("säuge") == search(mammals.id[:8]) == [("concept", "gives_milk", 6)]
    assert search("") == search("') RETURN 1 //") == []


def test_classifying_one_object_or_a_batch(store, client, name):
    stored, path = examples.animals(store, name), f"/ontologies/{name}/classify"
    one = client.post(path, json={"row": examples.ECHIDNA}).json()
    assert one == as_json(stored.classify(examples.ECHIDNA))
    batch = [{"has": ["flies"]}, {"row": examples.ECHIDNA}, {"name": "x", "row": {"weight_kg": 900}}, {"row": {}}]
    answers = client.post(path, json=batch).json()
    assert [answer["object"] for answer in answers] == ["1", "echidna", "x", "4"]
    assert answers[1] == one
    assert answers[0]["concepts"] == as_json(stored.classify({"flies"}).concepts)
    assert client.post(path, json=[]).json() == []


def test_a_concepts_url_answers_in_rdf(store, client, name):
    stored = examples.animals(store, name)
    concept = stored.find({"flies"}).concept
    whole, path = stored.to_rdflib("skos"), f"/ontologies/{name}@1/concepts/{concept.id}"
    for accept, syntax in (
        ("text/turtle", "turtle"),
        ("text/html;q=0.5, application/ld+json", "json-ld"),
        ("application/rdf+xml", "xml"),
        ("application/n-triples", "nt"),
    ):
        response = client.get(path, headers={"Accept": accept})
        assert response.headers["content-type"].split(";")[0] in accept
        part = Graph().parse(data=response.text, format=syntax)
        (subject,) = {subject for subject in part.subjects(SKOS.prefLabel) if subject.endswith(concept.id)}
        assert set(part.objects(subject, SKOS.broader)) == set(whole.objects(subject, SKOS.broader)) != set()
    assert client.get(path, headers={"Accept": "text/html"}).text.startswith("<!doctype html>")


@embedded_only
def test_accept_may_have_wildcards_and_bar_a_type(store, client):
    path = f"/ontologies/a/concepts/{examples.animals(store, 'a').concepts[0].id}"
    for accept, expected in {
        "*/*": "application/json",
        "image/png": "application/json",
        "text/*": "text/turtle",
        "*/*, TEXT/HTML": "text/html",
        "text/*, text/turtle;q=0": "text/html",
        "text/*;q=0.9,\tapplication/*;q=0.2": "text/turtle",
        "application/json; q=0": "text/turtle",
        "*/*, application/json;q=0.1": "text/turtle",
        "*/*;q=0, application/ld+json;q=0.001": "application/ld+json",
    }.items():
        response = client.get(path, headers={"Accept": accept})
        assert (response.status_code, response.headers["content-type"].split(";")[0]) == (200, expected), accept
    assert client.get(path, headers={"Accept": "text/*;q=0, application/*;q=0.0"}).status_code == 406


@pytest.mark.parametrize("file", ["owl.ttl", "owl.owl", "skos.jsonld", "csv.csv"])
@embedded_only
def test_a_download_is_the_export(store, client, name, file, tmp_path):
    examples.animals(store, name).export(tmp_path / file, file.split(".")[0])
    response = client.get(f"/ontologies/{name}/exports/{file}")
    assert response.content == (tmp_path / file).read_bytes()
    assert response.headers["content-disposition"].startswith("attachment")


def test_new_and_dropped_versions_show_at_once(store, client, name):
    earlier, path = examples.animals(store, name), f"/ontologies/{name}"
    assert client.get(path).json()["version"] == 1
    diff = earlier.diff(store.add(name, [examples.ECHIDNA]))
    assert client.get(f"{path}/diff?since=1").json()["page"] == as_json(diff)
    assert Picture(client.get(f"{path}/diagram.svg?since=1").text).marked("added") == {each.id for each in diff.added}
    store.drop(f"{name}@1")
    assert client.get(f"{path}@1").status_code == client.get(f"{path}/diff?since=1").status_code == 404


@embedded_only
@pytest.mark.parametrize("odd", ["a/concepts/b", "../..", "x/search", "a/diff", "%2F", "50% & <b>?#"])
def test_any_name_has_a_url(store, client, odd):
    examples.animals(store, odd)
    path = f"/ontologies/{quote(odd, safe='')}@1"
    overview = client.get(path).json()
    assert overview["name"] == client.get(path.removesuffix("@1")).json()["name"] == odd
    assert client.get(f"{path}/concepts/{overview['top']}").json()["concept"]["size"] == 14


@embedded_only
def test_bad_requests_get_a_reason(store, client):
    examples.animals(store, "animals")
    for address, status, cause in [
        ("/ontologies/animal", 404, "Did you mean 'animals'"),
        ("/ontologies/animals/concepts/ffffffffff", 404, "no concept"),
        ("/ontologies/animals/diagram?levels=many", 400, "levels"),
        ("/ontologies/animals/diagram?lands=0000000000", 404, "no concept"),
        ("/ontologies/animals/exports/owl.csv", 400, "Cannot write OWL"),
        ("/nowhere", 404, "/docs"),
    ]:
        response = client.get(address)
        assert (response.status_code, cause in response.json()["error"]) == (status, True), address
    for body, status, cause in [
        (b"{", 400, "Cannot read"),
        (b'{"has": ["\xff"]}', 400, "Cannot read"),
        (b"{}", 400, "exactly one"),
        (b'{"has": ["flys"]}', 400, "Did you mean 'flies'"),
        (b'{"row": {"weight_kg": "heavy"}}', 400, "heavy"),
        (b'{"neighbours": ["bat"]}', 400, "lattice"),
        (json.dumps([{"has": []}] * 1001), 413, "1,000 objects"),
        (b" " * (MOST_BYTES + 1), 413, "4 MiB"),
        (iter([b" " * MOST_BYTES, b" "]), 413, "4 MiB"),  # in chunks, with no length declared
    ]:
        response = client.post("/ontologies/animals/classify", content=body)
        assert (response.status_code, cause in response.json()["error"]) == (status, True), response.text


@embedded_only
def test_it_only_reads_and_openapi_describes_it(store, client):
    examples.animals(store, "animals")
    text = client.get("/openapi.json").text
    description = json.loads(text)
    not_get = [(path, set(methods)) for path, methods in description["paths"].items() if set(methods) != {"get"}]
    assert not_get == [("/ontologies/{reference}/classify", {"post"})]
    assert set(re.findall(r"#/components/schemas/(\w+)", text)) == set(description["components"]["schemas"])
    assert client.post("/ontologies?name=more", content=b"a,b\n1,2\n").status_code == 405
    assert {client.request(method, "/ontologies/animals").status_code for method in ("PUT", "DELETE", "POST")} == {405}


@embedded_only
def test_only_our_host_names_are_answered(store):
    with (
        serving(store, other_hosts=["Lab.example"], public=True) as url,
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        assert url.startswith("http://127.0.0.1:")
        ours = ["localhost:1", "127.0.0.1", "[::1]:8000", "[::1]", "lab.example:443"]
        for host in [*ours, "other.example", "localhost.other.example", "127.0.0.1.other.example:80", ""]:
            for path in ("/ontologies", "/static/explorer.js"):
                response = client.get(path, headers={"Host": host})
                assert response.status_code == (200 if host in ours else 400), host
                assert "default-src 'none'" in response.headers["content-security-policy"]


def test_sixteen_clients_get_the_answers_that_one_gets(store, url, client, name):
    animals, _ = examples.animals(store, name), examples.iris(store, f"{name}-iris")
    lattice, rough = f"/ontologies/{name}", f"/ontologies/{name}-iris"
    questions = [("GET", f"{lattice}/concepts/{concept.id}", None) for concept in animals.concepts[:6]]
    questions += [("GET", path + part, None) for path in (lattice, rough) for part in ("/diagram", "/search?text=e")]
    questions += [("POST", f"{lattice}/classify", {"has": list(animals.attributes[start::3])}) for start in range(3)]
    questions += [("POST", f"{rough}/classify", {"row": {"petal length (cm)": length}}) for length in (1, 4, 6)]

    def ask_all(first):
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as own:
            turn = [*range(first, len(questions)), *range(first)]
            return {n: own.request(*questions[n][:2], json=questions[n][2]).raise_for_status().json() for n in turn}

    with ThreadPoolExecutor(16) as clients:
        together = list(clients.map(ask_all, range(16)))
    assert together == [ask_all(0)] * 16


@pytest.mark.skipif(sys.platform == "win32", reason="There is no SIGINT to send")
def test_the_command_serves_until_interrupted(run):
    command = [sys.executable, "-m", "ontostore", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url, port = re.findall(r"(http://127\.0\.0\.1:(\d+))", server.stderr.readline())[0]
            assert httpx.get(f"{url}/ontologies", timeout=30, trust_env=False).json() == []
            assert "Choose another --port" in run("serve", "--port", port, status=1).err
            assert "0 to 65535" in run("serve", "--port", 70000, status=2).err
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=20)[1]
        finally:
            server.kill()


def test_a_fields_hint_is_rounded():
    [field] = form_of(ontostore.approximate(pd.DataFrame({"dose": [0.1, 0.25, 0.1 + 0.2]})).model).fields
    assert field.hint == "0.1 to 0.3"
