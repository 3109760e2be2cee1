"""The log, releases and published IRIs, over HTTP and in the browser."""

import pytest
from playwright.sync_api import expect
from rdflib import DCTERMS, OWL, Graph, Literal, URIRef

import ontostore
from tests.explorer.screen import embedded_only, heading, press, twig
from tests.store.samples import by_label
from tests.vocabulary.samples import GARDEN, SHOP, shop


@pytest.fixture
def server_options():
    return {"edit": True}


@pytest.mark.parametrize("make", [shop, lambda: ontostore.import_(GARDEN)])
def test_a_concepts_rdf_is_what_was_published(store, name, client, make):
    herbs, plants = (by_label(store.save(name, make()), each).id for each in ("Herbs", "Plants"))
    path = f"/ontologies/{name}"
    client.patch(f"{path}/scheme", json={"base_iri": "https://example.org/it/"}).raise_for_status()
    for change in (
        lambda: None,
        lambda: store.curate(name).edit(plants, note="Later"),
        lambda: store.curate(name).retire(herbs, replaced_by=plants),
    ):
        change()
        whole, iris = (
            store.get(name).to_rdflib("skos"),
            [URIRef(store.get(name).curated.iri(id)) for id in (herbs, plants)],
        )
        for id, iri in zip((herbs, plants), iris, strict=True):
            part = Graph().parse(data=client.get(f"{path}/concepts/{id}?as=ttl").text)
            assert set(part) == set(whole.triples((iri, None, None))) != set()
            assert iri.startswith("https://example.org/")
    assert (whole.value(iris[0], OWL.deprecated), whole.value(iris[0], DCTERMS.isReplacedBy)) == (
        Literal(True),
        iris[1],
    )
    retired = client.get(f"{path}/concepts/{herbs}").json()
    assert (retired["deprecated"], retired["iri"], retired["replaced_by"]["id"]) == (True, str(iris[0]), plants)
    assert client.get(f"{path}/concepts/nothing?as=ttl").status_code == 404


def test_changes_are_logged_undone_and_released(store, name, client):
    store.save(name, shop())
    path, lines = f"/ontologies/{name}", {"Accept": "application/x-ndjson"}
    for text, author in (("One", "first tab"), ("Two", "second tab")):
        client.patch(f"{path}/concepts/Herbs", params={"author": author, "message": text}, json={"note": text})
    client.post(
        f"{path}/update?author=upload&filename=shop.csv",
        content=SHOP.read_bytes().replace(b"Soaker", b"Drip"),
        headers=lines,
    )
    assert [each["author"] for each in client.get(f"{path}/log?limit=3").json()] == [
        "upload",
        "second tab",
        "first tab",
    ]
    assert [each["message"] for each in client.get(f"{path}/log?concept=Herbs").json()] == ["Two", "One", None]
    assert client.post(f"{path}/undo?number=2").status_code == 409
    assert client.post(f"{path}/undo?number=3").json()["changes"]["page"]["curated"][0]["now"] == ["One"]
    assert client.post(f"{path}@1/release?tag=1.0").status_code == 409
    client.post(f"{path}/release?tag=1.0").raise_for_status()
    assert (client.get(path).json()["tag"], client.get(f"{path}/versions").json()[0]["tag"]) == ("1.0", "1.0")


@embedded_only
def test_the_explorer_asks_who_it_is_and_what_may_be_lost(store, browser, url):
    herbs = by_label(store.save("shop", shop()), "Herbs").id
    store.release("shop", "1.0")
    with browser.new_page(base_url=url) as page:
        page.goto("/")
        expect(page.locator("#title")).to_contain_text("release 1.0")
        for label in ("Seeds", "Tools"):
            twig(page, label).first.get_by_text(label, exact=True).click()
            expect(heading(page)).to_have_text(label)
            press(page, "Edit")
            page.get_by_label("Definition", exact=True).fill("Typed here")
            press(page, "Save")
            if label == "Seeds":
                page.get_by_label("Your name").fill("the buyer")
                press(page, "Continue")
            expect(page.get_by_role("status")).to_contain_text("Saved")
        assert [(each.author, each.version) for each in store.log("shop")[:2]] == [("the buyer", 2)] * 2

        store.curate("shop").retire("Herbs", replaced_by="Plants")
        page.goto(f"/ontologies/shop/concepts/{herbs}")
        expect(page.get_by_role("alert")).to_contain_text("“Herbs” is retired")
        expect(heading(page)).to_have_text("Plants")

        page.goto("/ontologies/shop@1")
        page.get_by_role("button", name="Go back to this version").dblclick()
        expect(page.get_by_role("dialog")).to_contain_text("definition 'Typed here'")
        assert store.get("shop").version == 3
        page.get_by_role("button", name="Go back", exact=True).dblclick()
        expect(page.get_by_role("status")).to_contain_text("Version 4 is the same as version 1")
        assert store.get("shop").version == 4
