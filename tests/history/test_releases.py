"""A release never changes, and the notes between two hold every change."""

import json
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest
from rdflib import DCTERMS, OWL, SKOS, Literal, URIRef

import ontostore
from tests.export.test_skos import skosify_findings
from tests.history.editing import SORTS, edit_at_random, graph_of, statements, written
from tests.vocabulary import samples
from tests.vocabulary.samples import GARDEN, shop

BASE = "https://example.org/it/"
FORMS = {"skos": "ttl", "owl": "rdf", "csv": "csv"}


def made_up_months(folder):
    tags = ["Games", "Wikis", "Mail - Servers", "Mail - Clients", "Mail - Lists", "Media - Audio", "Media - Video"]
    for month, (first, last, known) in {"july": (0, 60, tags), "august": (5, 70, [*tags, "Maps"])}.items():
        rows = [
            {"name": f"App {each}", "stars": each * last, "tags": [tags[each % 7], *known[-1:] * (each > 64)]}
            for each in range(first, last)
        ]
        (path := folder / f"software-{month}.json").write_text(json.dumps(rows))
        yield path


@pytest.fixture(params=["made up", pytest.param("public", marks=pytest.mark.long)])
def months(request, tmp_path):
    if request.param == "made up":
        return list(made_up_months(tmp_path))
    if not (folder := os.environ.get("ONTOSTORE_TEST_DATA")):
        pytest.skip("ONTOSTORE_TEST_DATA does not name the benchmarks' folder of public data")
    return [Path(folder, "catalogues", f"software-{month}.json") for month in ("july", "august")]


def subjects_in(changes, ontology):
    edits = [*changes.curated, *changes.implied]
    return {
        ontology.curated.iri(each.id) if each.id else BASE[:-1] for each in (*changes.added, *changes.removed, *edits)
    }


def changed_subjects(old, new):
    """Where a concept stands is told of it, and not of its parent or the scheme."""
    was, now = (
        {iri: {each for each in own if each[0] not in (SKOS.narrower, SKOS.hasTopConcept)} for iri, own in said.items()}
        for said in (statements(each, retired=False, individuals=False) for each in (old, new))
    )
    return {iri for iri in was | now if was.get(iri) != now.get(iri)}


def test_two_months_of_a_catalogue(store, name, run, months, tmp_path, caplog):
    def exports(tag):
        for form, extension in FORMS.items():
            run("export", name, "--tag", tag, "--as", form, "-o", tmp_path / f"out.{extension}")
        return [(tmp_path / f"out.{extension}").read_bytes() for extension in FORMS.values()]

    run("import", months[0], "--filed-in", "tags", "--name", name)
    run("curate", "scheme", name, "--base-iri", BASE, "--title", "Software", "--description", "Kinds of it.")
    run("curate", "edit", name, "Games", "--definition", "For play.", "--synonym", "Gaming")
    run("curate", "add", name, "Leisure")
    assert run("release", name, "--tag", "2026-07", "--json").json["tag"] == "2026-07"
    first = exports("2026-07")

    run("curate", "edit", name, "Games", "--label", "Video games", "--definition", "Programs for play.")
    run("update", name, months[1])
    run("curate", "edit", name, "Video games", "--label", "Spiele", "--lang", "de", "--remove", "Gaming", status=2)
    run("curate", "edit", name, "Video games", "--label", "Spiele", "--lang", "de")
    run("curate", "move", name, "Video games", "--under", "Leisure")
    run("curate", "add", name, "Knowledge", "--definition", "What is known.", "--notation", "K1")
    run("curate", "retire", name, "Wikis", "--replaced-by", "Knowledge")
    run("curate", "scheme", name, "--title", "Free software")
    run("release", name, "--tag", "2026-08")
    assert exports("2026-07") == first

    notes = run("diff", name, "--from-tag", "2026-07", "--to-tag", "2026-08", "--markdown").out
    for line in (
        "label 'Video games', was 'Games'",
        "definition 'Programs for play.', was 'For play.'",
        "label (de) 'Spiele'",
        "parents 'Leisure'",
        "What is known.",
        "notations 'K1'",
        "replaced by 'Knowledge'",
        "title 'Free software', was 'Software'",
    ):
        assert line in notes
    was, now = ({row["name"] for row in json.loads(each.read_text("utf-8"))} for each in months)
    assert all(each in notes.replace("\\", "") for each in was ^ now)
    old, new = (store.get(name, tag=tag) for tag in ("2026-07", "2026-08"))
    assert changed_subjects(old, new) == subjects_in(store.diff(name, to_tag="2026-08"), new)

    graph = graph_of(exports("2026-08")[0])
    assert skosify_findings(graph, caplog) == ([], set())
    assert graph.value(URIRef(BASE[:-1]), OWL.priorVersion) == URIRef(f"{BASE}release/2026-07")


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("seed", range(2))
def test_whatever_follows_a_version_iri_has_one_content(sort, seed, tmp_path):
    chance, contents, releases = random.Random(seed), {}, {}
    with ontostore.connect() as store:
        store.save("it", SORTS[sort][0]())
        store.curate("it").scheme(base_iri=BASE)
        for step in range(24):
            numbers = [each.version for each in store.versions("it")]
            others = [
                lambda: store.undo("it", chance.choice(store.log("it")).number),
                lambda: store.revert(f"it@{chance.choice(numbers)}"),  # noqa: B023
                lambda: len(numbers) > 1 and store.drop(f"it@{chance.choice(numbers)}", yes=True),  # noqa: B023
                lambda: store.curate(f"it@{chance.choice(numbers)}").scheme(creator=f"Team {step}"),  # noqa: B023
            ]
            with suppress(ontostore.InputError):
                if step % 6 == 3:
                    releases[f"r{step}"] = written(store.release("it", f"r{step}", yes=True))
                elif chance.random() < 0.4:
                    chance.choice(others)()
                else:
                    edit_at_random(store, "it", sort, chance)
            for data in map(written, store.versions("it")):
                for iri in (line for line in data.splitlines() if b"owl:versionIRI" in line):
                    assert contents.setdefault(iri, data) == data, step
        store.dump("it", tmp_path / "it.dump")
        with ontostore.connect(tmp_path / "other") as other:
            other.restore(tmp_path / "it.dump")
            for each in (store, other):
                assert {tag: written(each.get("it", tag=tag)) for tag in releases} == releases
    assert len(releases) >= 2


@pytest.mark.parametrize("sort", ["thesaurus", "catalogue", "learnt"])
@pytest.mark.parametrize("seed", range(3))
def test_the_notes_name_every_concept_whose_statements_differ(sort, seed):
    chance = random.Random(seed)
    with ontostore.connect() as store:
        store.save("it", SORTS[sort][0]())
        store.curate("it").scheme(base_iri=BASE)
        for tag in "ab":
            for _ in range(8):
                edit_at_random(store, "it", sort, chance)
            store.release("it", tag, yes=True)
        old, new = (store.get("it", tag=tag) for tag in "ab")
        named = subjects_in(store.diff("it", from_tag="a"), new)
        whole = {"https://example.org/garden/scheme"} if BASE[:-1] in named else set()
        assert changed_subjects(old, new) <= named | whole


def test_words_after_a_release_go_to_the_next_version(store, name, run):
    store.save(name, shop())
    store.curate(name).add("Pots")
    store.release(name, "1.0")
    assert "nothing has changed since" in run("release", name, "--tag", "1.1", status=2).err
    assert f"Stored {name}@3" in run("label", name, "Herbs", "Kitchen herbs").err
    assert store.curate(name).edit("Pots", note="Round").version == 3
    for frozen in (1, 2):
        assert "part of the release '1.0'" in run("label", f"{name}@{frozen}", "Seeds", "Pips", status=2).err
    assert "never stands for anything else" in run("release", name, "--tag", "1.0", status=2).err
    assert "Only the latest" in run("release", f"{name}@1", "--tag", "0.9", status=2).err
    assert "Did you mean '1.0'" in run("diff", name, "--from-tag", "1.00", status=2).err
    assert [each.tag for each in store.versions(name)] == [None, "1.0", None]


def test_a_release_is_not_dropped_by_accident(store, name, run):
    store.save(name, shop())
    store.release(name, "1.0")
    store.curate(name).add("Pots")
    for reference in (name, f"{name}@1"):
        assert "--releases" in run("drop", reference, "--yes", status=2).err
    with pytest.raises(ontostore.InputError, match=r"takes the release '1\.0'"):
        store.drop(f"{name}@1", releases=True)
    run("drop", f"{name}@1", "--yes", "--releases")
    assert "never stands for anything else" in run("release", name, "--tag", "1.0", status=2).err


def test_circles_and_clashes_need_confirming_and_other_findings_warn(run, tmp_path):
    run("import", samples.written(tmp_path, "odd.ttl", samples.THESAURUS))
    refusal = run("release", "odd", "--tag", "1", status=2).err
    assert ("1 circle" in refusal, "clashing label" in refusal, "--yes" in refusal) == (True, True, True)
    assert "1 circle" in run("release", "odd", "--tag", "1", "--dry-run").err
    run("release", "odd", "--tag", "1", "--yes")
    run("import", GARDEN)
    assert "missing definitions" in run("release", "garden", "--tag", "1").err


def test_a_sources_version_iri_is_not_kept_for_other_content(tmp_path):
    text = f"{samples.ONTOLOGY} <http://example.org/x> owl:versionIRI <http://example.org/x/7> ."
    whole, theirs = URIRef("http://example.org/x"), URIRef("http://example.org/x/7")
    with ontostore.connect() as store:
        stored = store.save("x", ontostore.import_(samples.written(tmp_path, "x.ttl", text)))
        assert stored.to_rdflib().value(whole, OWL.versionIRI) == theirs
        store.curate("x").edit("Pizza", label="Pizzas")
        edited = store.get("x").to_rdflib()
        assert (edited.value(whole, OWL.versionIRI) != theirs, edited.value(whole, OWL.priorVersion)) == (True, theirs)


def test_the_scheme_reaches_exports_and_dumps_and_options_override_it(store, name, run, tmp_path):
    store.save(name, shop())
    about = {"base_iri": BASE, "title": "Shop", "description": "What it sells.", "licence": "https://example.org/l"}
    store.curate(name).scheme(**about, creator="The shop")
    store.curate(name).scheme(creator="")
    store.curate(name).edit("Herbs", definition="For the kitchen.")
    store.curate(name).edit("Herbs", label="Kräuter", lang="de")
    store.save(name, shop())
    store.dump(f"{name}@2", tmp_path / "shop.dump")
    (copy,) = store.restore(tmp_path / "shop.dump", name=f"{name}-copy")
    assert copy.scheme == run("show", name, "--json").json["scheme"] == about
    for form in ("skos", "owl"):
        graph = graph_of(run("export", name, "--as", form, "--title", "Laden", "--lang", "de").out)
        said = dict(graph.predicate_objects(URIRef(BASE[:-1])))
        assert (said[DCTERMS.title], said[DCTERMS.description]) == (
            Literal("Laden", "de"),
            Literal(about["description"], "en"),
        )
        assert (said[DCTERMS.license], DCTERMS.creator in said) == (URIRef(about["licence"]), False)
        assert Literal("For the kitchen.", "en") in graph.objects(None, SKOS.definition)
    store.curate(name).scheme(lang="nl")
    assert Literal("For the kitchen.", "nl") in store.get(name).to_rdflib("skos", lang="de").objects(
        None, SKOS.definition
    )
    assert "absolute IRI" in run("curate", "scheme", name, "--base-iri", "shop", status=2).err


def test_a_later_file_of_the_source_breaks_no_released_iri(run, tmp_path):
    kept = ':scheme a skos:ConceptScheme . :a a skos:Concept ; skos:prefLabel "A"@en . :p rdfs:label "{}" . '
    going = ':b a skos:Concept ; skos:prefLabel "B"@en . :c a skos:Concept ; owl:deprecated true .'
    licence = ":scheme <http://purl.org/dc/terms/license> <https://example.org/closed> ."
    for tag, text in {"1": kept.format("old") + going, "2": kept.format("new") + licence}.items():
        run("import", samples.written(tmp_path, "x.ttl", text))
        run("release", "x", "--tag", tag, "-m", f"Release {tag}.")
    notes = run("diff", "x", "--to-tag", "2", "--markdown").out
    for line in ("Release 2.", "IRI http://example.org/x/b", "example.org/closed", "label 'new', was 'old'"):
        assert line in notes
    run("export", "x", "--as", "site", "-o", tmp_path / "site")
    for form in ("skos", "owl"):
        gone = set(graph_of(run("export", "x", "--as", form).out).subjects(OWL.deprecated))
        assert gone == {URIRef(f"http://example.org/x/{each}") for each in "bc"}
    assert all("Retired." in (tmp_path / "site" / each / "index.html").read_text("utf-8") for each in "bc")

    run("curate", "scheme", "x", "--base-iri", BASE)
    run("release", "x", "--tag", "3")
    assert list(graph_of(run("export", "x").out).objects(None, OWL.priorVersion)) == [
        URIRef("http://example.org/x/release/2")
    ]


def test_one_of_many_schemes_does_not_stand_for_all(run, tmp_path):
    text = "".join(f":s{n} a skos:ConceptScheme . :c{n} a skos:Concept ; skos:inScheme :s{n} . " for n in range(3))
    run("import", samples.written(tmp_path, "x.ttl", text))
    run("release", "x", "--tag", "1")
    assert list(graph_of(run("export", "x").out).subjects(OWL.versionIRI)) == [URIRef("http://example.org/x")]
