"""`export --as site`: every IRI leads to its page, and nothing else is touched or told."""

import pytest
from playwright.sync_api import expect
from rdflib import DCTERMS, OWL, RDF, SKOS, Graph, URIRef

import ontostore
from ontostore.export import site
from ontostore.export.site import finding
from ontostore.progress import listening
from tests.conftest import EXAMPLES
from tests.explorer.conftest import browser  # noqa: F401
from tests.export import samples as kinds
from tests.export.crawling import Page, crawl, hosting
from tests.history.editing import written
from tests.vocabulary import samples
from tests.vocabulary.samples import GARDEN, G, shop

BASE = "https://example.org/it/"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "site"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def text_at(folder, *path):
    return " ".join(Page(folder.joinpath(*path).read_text("utf-8")).text.split())


def assert_all_resolve(folder, graph, base):
    """Each IRI under the base has a page that can be reached, with all its statements beside it."""
    with hosting(folder) as (url, client):
        pages, faults = crawl(url, client)
        assert faults == []
        concepts = {*graph.subjects(RDF.type, SKOS.Concept), *graph.subjects(OWL.deprecated)}
        for iri in concepts:
            answer = client.get(iri.replace(base, url))
            assert iri in Page(answer.text).text
            assert f"{answer.url}index.html" in pages or (iri, OWL.deprecated, None) in graph
            for file, syntax in (("index.ttl", "turtle"), ("index.jsonld", "json-ld")):
                beside = Graph().parse(data=client.get(f"{answer.url}{file}").content, format=syntax)
                assert set(beside.predicate_objects(iri)) == set(graph.predicate_objects(iri))
    assert concepts


def test_two_releases_of_a_thesaurus(store, name, run, folder):
    run("import", GARDEN, "--name", name)
    assert "a draft" in run("export", name, "--as", "site", "-o", folder).err
    assert "Draft." in text_at(folder, "mint", "index.html")
    run("release", name, "--tag", "1.0", "-m", "The first")
    run("curate", "retire", name, "Mint", "--replaced-by", "Herbs")
    run("label", name, "Basil", "Sweet basil")
    run("release", name, "--tag", "2.0 / final")
    run("label", name, "Seeds", "Unreleased")
    assert "--draft" in run("export", name, "--as", "site", "-o", folder).err

    assert_all_resolve(folder, store.get(name, tag="2.0 / final").to_rdflib(), str(G))
    assert not any(b"Unreleased" in data or b"Draft" in data for data in files_in(folder).values())
    assert "replaced by 1.1 Herbs" in text_at(folder, "mint", "index.html")
    assert "../herbs/index.html" in Page((folder / "mint/index.html").read_text("utf-8")).links
    assert "broader 1.1 kräuter" in text_at(folder, "basil", "index.de.html").lower()
    assert "label (en) 'Sweet basil', was 'Basil'" in text_at(folder, "release", "2.0-final", "index.html")
    assert (folder / "release/1.0/skos.ttl").read_bytes() == written(store.get(name, tag="1.0"), individuals=False)
    assert not (folder / "version").exists()

    run("export", name, "--as", "site", "-o", folder, "--draft", "--lang", "de")
    assert text_at(folder, "seeds", "index.html").startswith("Saatgut")
    assert "Draft." in text_at(folder, "seeds", "index.en.html")
    assert "'Unreleased', was 'Seeds'" in text_at(next(folder.glob("version/*")), "index.html")


@pytest.mark.parametrize("sample", kinds.ALL)
def test_every_kind_has_a_site(sample, folder, tmp_path):
    ontology = sample(tmp_path)
    ontology.export(folder, "site", base_iri=BASE)
    assert_all_resolve(folder, ontology.to_rdflib("skos", base_iri=BASE, individuals=False), BASE)


@pytest.mark.parametrize(
    ("text", "page", "shown"),
    [
        (samples.THESAURUS, "cats", ["Animals Pets", 'Two lines, "quoted" \\ <b>', "title A book", "Katzen"]),
        (samples.ONTOLOGY, "Pizza", ["topping Cheese", "Flat."]),
    ],
)
def test_all_that_a_source_says_is_on_the_page(text, page, shown, folder, tmp_path):
    ontostore.import_(samples.written(tmp_path, "x.ttl", text)).export(folder, "site")
    with hosting(folder) as host:
        assert crawl(*host)[1] == []
    assert [each for each in shown if each not in text_at(folder, page, "index.html")] == []


def test_an_iri_that_cannot_be_a_page_gets_one_by_its_id(folder, tmp_path):
    fit = ["Bank", "a/b", "a", "caf%C3%A9", "100%25", "x.html", "ü"]
    unfit = ["bank", "A/c", "%2E%2E/%2E%2E/out", "a%2Fb", "a#part", "a?b=c", "index.html", "a/index.ttl", "-/site.css"]
    unfit += [".git/config", "con", "c:d", "x" * 300, "a//b", "a/", "version/draft"]
    iris = [BASE + each for each in (*fit, *unfit)] + ["https://elsewhere.example/z", "urn:x:y", "javascript:alert(1)"]
    text = "".join(f'<{iri}> a skos:Concept ; skos:prefLabel "Label {n}." .\n' for n, iri in enumerate(iris))
    ontology = ontostore.import_(samples.written(tmp_path, "odd.ttl", text))
    before = set(tmp_path.iterdir())
    ontology.export(folder, "site", base_iri=BASE)
    assert set(tmp_path.iterdir()) - before == {folder}
    with hosting(folder) as (url, client):
        assert crawl(url, client)[1] == []
        for each in ontology.concepts[1:]:
            rest = each.iri.removeprefix(BASE)
            page = client.get(url + (rest if rest in fit else each.id)).content.decode()
            assert Page(page).text.split(" · ")[0].strip() == each.label, each.iri


def test_users_text_stays_text(folder, browser):  # noqa: F811
    hostile = '</title></script><img src=x onerror="alert(1)">{{ 7 * 7 }}\u2028'
    with ontostore.connect() as store:
        store.save("it", ontostore.import_(GARDEN))
        store.release("it", "<i>1")
        store.curate("it").scheme(title=hostile, description=hostile, creator=hostile, licence="javascript:alert(1)")
        store.curate("it").edit(
            "Mint", label=hostile, definition=hostile, synonyms=[f"{hostile}!"], notations=["<img>"]
        )
        with ontostore.authoring(hostile):
            store.release("it", "2", message=hostile).export(folder, "site", authors=True)
    with hosting(folder) as (url, client), browser.new_page() as page:
        pages, faults = crawl(url, client)
        assert (faults, [address for address, each in pages.items() if {"img", "i"} & each.tags]) == ([], [])
        page.goto(f"{url}mint")
        page.get_by_label("Search").fill("onerror")
        expect(page.locator("#found a")).to_contain_text("{{ 7 * 7 }}")
        assert page.locator("img").count() == 0


def test_it_names_no_object_or_author_unless_asked(folder, tmp_path):
    sources = [
        (shop(), b"Soaker"),
        (ontostore.import_(samples.written(tmp_path, "x.ttl", samples.THESAURUS)), b"Purring"),
        (ontostore.build(EXAMPLES / "animals.csv"), b"penguin"),
    ]
    with ontostore.connect() as store, ontostore.authoring("the night shift"):
        for name, (ontology, object) in enumerate(sources):
            stored = store.save(name := f"it{name}", ontology)
            store.release(name, "1", yes=True)
            store.curate(name).edit(stored.concepts[1].id, note="A note", message=f"For {object.decode()}")
            store.remove(name, stored.concepts[0].extent[-1:])
            for asked in (False, True):
                store.get(name).export(folder, "site", draft=True, individuals=asked or None, authors=asked)
                everything = b"".join(files_in(folder).values())
                assert (object in everything, b"night shift" in everything) == (asked, asked)


def test_a_concept_of_an_earlier_release_keeps_its_page(folder):
    with ontostore.connect() as store:
        first = store.save("it", ontostore.build(EXAMPLES / "animals.csv"))
        store.release("it", "1")
        store.remove("it", ["bat", "emperor penguin"])
        store.release("it", "2").export(folder, "site")
        gone = store.diff("it", from_tag="1").for_reading().removed
    assert gone
    assert all("Retired." in text_at(folder, each.id, "index.html") for each in gone)
    assert first.concepts[0].id in {each.name for each in folder.iterdir()}


def test_it_replaces_only_what_it_wrote(run, folder, tmp_path):
    run("import", GARDEN)
    run("taxonomy", EXAMPLES / "instruments.csv")
    folder.mkdir()
    (folder / "index.html").write_text("mine")
    for place in (folder, folder / "index.html", folder / "no" / "such"):
        run("export", "garden", "--as", "site", "-o", place, status=2)
    assert files_in(folder) == {"index.html": b"mine"}
    run("export", "garden", "--as", "site", status=2)

    (folder / "index.html").unlink()
    run("export", "garden", "--as", "site", "-o", folder)
    first = files_in(folder)
    (outside := tmp_path / "outside").mkdir()
    own = {"CNAME": b"mine", "mint/photo.jpg": b"mine"}
    for path in (*(folder / each for each in own), outside / "index.html"):
        path.write_bytes(b"mine")
    with (folder / ".ontostore-site").open("a") as manifest:
        manifest.write("../outside/index.html\nlink/index.html\n")
    (folder / "link").symlink_to(outside)
    run("export", "instruments", "--as", "site", "-o", folder)
    assert not (folder / "basil").exists()
    (folder / "basil").symlink_to(outside)
    before = files_in(folder)
    assert "did not write" in run("export", "garden", "--as", "site", "-o", folder, status=2).err
    assert (files_in(folder), files_in(outside)) == (before, {"index.html": b"mine"})
    for link in ("basil", "link"):
        (folder / link).unlink()
    run("export", "garden", "--as", "site", "-o", folder)
    assert files_in(folder) == first | own


def test_a_failure_leaves_the_earlier_site_or_no_folder(folder, monkeypatch):
    def interrupt(step, done, _):
        if step == "Writing pages" and done == 3:
            raise KeyboardInterrupt

    garden = ontostore.import_(GARDEN)
    for before in ({}, None):
        if before is None:
            shop().export(folder, "site")
            before = files_in(folder)
        with listening(interrupt), pytest.raises(KeyboardInterrupt):
            garden.export(folder, "site")
        assert (files_in(folder), folder.exists()) == (before, bool(before))
    monkeypatch.setattr(site, "MOST_CONCEPTS", 5)
    with pytest.raises(ontostore.TooLargeError):
        garden.export(folder, "site")


def test_no_page_grows_with_the_number_of_concepts(tmp_path):
    sizes = []
    for count in (30, 600):
        (path := tmp_path / "flat.txt").write_text("\n".join(f"All > Part {each:03}" for each in range(count)))
        (ontology := ontostore.import_(path)).export(folder := tmp_path / str(count), "site")
        sizes.append((folder / ontology.concepts[15].id / "index.html").stat().st_size)
    assert sizes[0] == sizes[1]


def test_the_tree_and_the_search_need_no_server(folder, tmp_path, browser):  # noqa: F811
    many = "".join(f':p{n} a skos:Concept ; skos:prefLabel "Part {n}"@en ; skos:broader :all .\n' for n in range(250))
    text = f'{many} :all a skos:Concept ; skos:prefLabel "Éclair"@en, "Alle"@de ; skos:hiddenLabel "secret"@en .'
    (source := tmp_path / "x.ttl").write_text(samples.PREFIXES.replace("org/x/", "org/x#") + text, "utf-8")
    ontostore.import_(source).export(folder, "site")
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        faults = []
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(folder.as_uri()) or faults.append(sent.url))
        page.goto(f"{(folder / 'index.html').as_uri()}#p200")
        expect(page.locator("h1")).to_have_text("Part 200")
        expect(page.locator("#tree [aria-current]")).to_have_text("Part 200")
        page.get_by_role("button", name="150 more").click()
        page.locator("#tree").get_by_role("link", name="Part 50", exact=True).click()
        for typed in ("eclair", "alle", "secret"):
            page.get_by_label("Search").fill(typed)
            expect(page.locator("#found a")).to_have_text("ÉclairAlle" if typed == "alle" else "Éclair")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Éclair")
        assert (faults, page.evaluate("document.documentElement.scrollWidth")) == ([], 390)


def test_the_scheme_is_on_the_first_page(folder):
    shop().export(folder, "site", base_iri=BASE, title="The shop", description="What it sells.", creator="Its owners")
    assert all(each in text_at(folder, "index.html") for each in ("The shop", "What it sells.", "Its owners", "Herbs"))
    assert str(Graph().parse(folder / "index.ttl").value(URIRef(BASE[:-1]), DCTERMS.title)) == "The shop"


def test_a_long_list_leads_to_the_list_of_another_language(folder, monkeypatch):
    monkeypatch.setattr(finding, "_ENTRIES", 2)
    ontostore.import_(GARDEN).export(folder, "site")
    with hosting(folder) as host:
        assert crawl(*host)[1] == []
    assert len(list(folder.glob("-/a-z/*/index.html"))) > len(list(folder.glob("-/a-z/*/index.de.html"))) > 0
