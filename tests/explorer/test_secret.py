"""Who may read and write. A server that allows another host name counts as shared, and still listens on loopback."""

import pytest
from playwright.sync_api import expect

from tests.conftest import EXAMPLES
from tests.explorer import examples
from tests.explorer.conftest import program
from tests.explorer.firefox import firefox_at
from tests.explorer.screen import download, embedded_only, heading, press, search

pytestmark = embedded_only

ANIMALS = (EXAMPLES / "animals.csv").read_bytes()
SECRET = "a-secret-of-some-length"
SHARED = {"other_hosts": ["lab.example"]}


@pytest.fixture
def server_options():
    return {"edit": True, "secret": SECRET, **SHARED}


@pytest.mark.parametrize(
    ("secret", "flags", "cause"),
    [
        ("", ["--host", "0.0.0.0"], "add --public"),
        ("", ["--allow-host", "lab.example"], "add --public"),
        ("", ["--host", "::", "--edit", "--public"], "who may make changes"),
        ("short", [], "16 characters"),
    ],
)
def test_a_shared_server_needs_a_secret_or_to_be_public(location, run, monkeypatch, secret, flags, cause):
    monkeypatch.setenv("ONTOSTORE_SECRET", secret)
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("It began to listen"))
    error = run("serve", *flags, status=2).err
    assert "ONTOSTORE_SECRET" in error
    assert cause in error


def test_every_route_needs_the_secret(store, client):
    examples.taxonomy(store, "animals")
    paths = client.get("/openapi.json").json()["paths"]
    assert paths.pop("/health") and len(paths) > 15
    for path, method in [(each, verb) for each in paths for verb in paths[each]]:
        for reference in ("animals@1", "unknown"):
            address = path.format(reference=reference, id="fur", form="owl", extension="ttl")
            for accept in ("*/*", "text/html", "*/*;q=0"):
                response = client.request(method, address, headers={"Accept": accept})
                assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, 'Bearer realm="ontostore"')
                assert "animals" not in response.text
    for header in (SECRET, f"Basic {SECRET}", f"Bearer {SECRET[:-1]}", f"Bearer {SECRET.upper()}", b"Bearer \xe9"):
        assert client.get("/ontologies", headers={"Authorization": header}).status_code == 401
    for scheme in ("Bearer", "bearer", "BEARER "):
        listed = client.get("/ontologies", headers={"Authorization": f"{scheme} {SECRET}", "Host": "lab.example"})
        assert listed.json() == [{"name": "animals", "versions": [1]}]


@pytest.mark.parametrize(
    ("server_options", "statuses"),
    [
        ({"secret": SECRET}, (401, 405, 405)),
        ({"public": True, **SHARED}, (200, 405, 405)),
        ({"public": True, "edit": True, "secret": SECRET, **SHARED}, (200, 401, 200)),
    ],
)
def test_public_opens_reading_alone(client, statuses):
    answers = [client.get("/ontologies")]
    for headers in ({}, {"Authorization": f"Bearer {SECRET}"}):
        answers.append(client.post("/ontologies?name=a", content=ANIMALS, headers=headers))
    assert tuple(answer.status_code for answer in answers) == statuses


def test_the_page_asks_once_and_then_works(store, page):
    examples.taxonomy(store, "animals")
    page.clock.install()
    page.goto("/ontologies/animals@1/concepts/fur?view=diagram")
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("needs the server's secret")
    page.clock.run_for(10_000)
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Enter the secret")
    for secret in ("wrong", SECRET):
        page.get_by_label("Secret", exact=True).fill(secret)
        press(page, "Continue")
        expect(page.get_by_text("That was not the secret.")).to_have_count(int(secret != SECRET))
    expect(heading(page)).to_have_text("fur")
    page.reload()
    expect(page.locator(".concept .dot").first).to_be_visible()
    assert "<svg" in download(page, "This diagram")[1]
    assert "skos:ConceptScheme" in download(page, "SKOS Turtle")[1]
    for link, extension in (("Turtle", ".ttl"), ("JSON-LD", ".jsonld")):
        with page.expect_download() as started:
            page.locator("#concept").get_by_role("link", name=link).click()
        assert started.value.suggested_filename.endswith(extension)
        assert "skos:prefLabel" in started.value.path().read_text("utf-8")
    search(page, "feathers")
    expect(heading(page)).to_have_text("feathers")
    press(page, "Edit")
    page.get_by_label("Label", exact=True).fill("birds")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("birds")
    page.get_by_role("link", name="API").click()
    expect(page.get_by_role("heading", name="Schemas")).to_be_visible()


def test_firefox_is_asked_at_a_link_too(store, url, tmp_path_factory):
    examples.taxonomy(store, "animals")
    link, folder = f"{url}/ontologies/animals@1/concepts/fur", tmp_path_factory.mktemp("firefox")
    with firefox_at(link, program("firefox-esr", "firefox"), folder) as firefox:
        firefox.click("dialog label", "Secret")
        firefox.type(SECRET)
        firefox.click("button", "Continue")
        assert firefox.find("#concept h2", "fur")["type"] == "node"
