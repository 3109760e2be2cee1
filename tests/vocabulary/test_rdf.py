"""An RDF file comes back with every triple, and an edit changes only those that it is about."""

import pytest
from rdflib import OWL, RDF, SKOS, Literal, URIRef

import ontostore
from ontostore import InputError
from tests.conftest import EXAMPLES
from tests.vocabulary.samples import (
    GARDEN,
    ONTOLOGY,
    THESAURUS,
    X,
    changes,
    exported,
    graph_of,
    members,
    parents,
    triples,
    written,
)


@pytest.fixture
def thesaurus(tmp_path):
    return written(tmp_path, "x.ttl", THESAURUS)


@pytest.fixture
def embedded(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        yield store


@pytest.mark.parametrize("text", [THESAURUS, ONTOLOGY], ids=["skos", "owl"])
def test_every_triple_comes_back_in_every_syntax_and_after_a_dump(text, store, name, tmp_path):
    path = written(tmp_path, "x.ttl", text)
    store.save(name, ontostore.import_(path))
    store.dump(name, tmp_path / "x.dump")
    (copy,) = store.restore(tmp_path / "x.dump", name=f"{name}-copy")
    for suffix in ("ttl", "nt", "rdf", "jsonld"):
        assert triples(exported(copy, tmp_path, suffix)) == triples(graph_of(path))
        again = ontostore.import_(tmp_path / f"out.{suffix}")
        assert (parents(again), members(again)) == (parents(copy), members(copy))
    assert store.check().problems == []


def test_a_literal_keeps_its_very_spelling(thesaurus, tmp_path):
    ontostore.import_(thesaurus).export(tmp_path / "out.nt")
    assert '"04"^^<http://www.w3.org/2001/XMLSchema#integer>' in (tmp_path / "out.nt").read_text("utf-8")


def test_a_file_is_taken_as_it_is_and_its_faults_are_reported(thesaurus):
    made = ontostore.import_(thesaurus)
    concepts = {each.iri: each for each in made.concepts}
    cats = concepts[str(X.cats)]
    assert (cats.rule, cats.notations, cats.hidden_labels, cats.related) == (
        None,
        ["007"],
        ["katz"],
        [concepts[str(X.birds)].id],
    )
    assert cats.extent == ["Lions", "Purring explained"]  # The deprecated concept passes its object on.
    assert str(X.felines) not in concepts and str(X.group) not in concepts
    assert (parents(made)["Chick"], parents(made)["Egg"], parents(made)["Hens"]) == ({"Hens"}, {"Chick"}, {"Birds"})
    found = made.review()
    assert [{each.label for each in circle} for circle in found.circles] == [{"Egg", "Chick"}]
    assert [(each.label, each.lang) for each in found.clashing_labels] == [("Katzen", "de")]
    assert (
        [each.id for each in found.orphans]
        == [each.id for each in found.labels_without_language]
        == [concepts[str(X.stray)].id]
    )
    assert [each.label for each in found.unlabelled] == ["nameless"]
    assert ("Hens", ["de"]) in [
        (each.label, [tag for tag in each.languages if tag == "de"]) for each in found.missing_translations
    ]
    notes = " ".join(made.notes)
    assert all(words in notes for words in ("1 circle", "1 orphan", "1 clashing label", "Nothing is fetched"))


CATS = str(X.cats)
EDITS = {
    "rename": (lambda c: c.edit(CATS, label="Felids"), {"cats prefLabel Cats"}, {"cats prefLabel Felids"}),
    "rename in XL": (
        lambda c: c.edit("Birds", label="Fowl"),
        {"birds-en literalForm Birds"},
        {"birds-en literalForm Fowl"},
    ),
    "translate": (lambda c: c.edit("Hens", label="Hühner", lang="de"), set(), {"hens prefLabel Hühner"}),
    "remove words": (
        lambda c: c.edit("007", remove=["katz", "007", "wd:Q146", "Birds"]),
        {
            "cats hiddenLabel katz",
            "cats notation 007",
            "cats exactMatch Q146",
            "cats related birds",
            "birds related cats",
        },
        set(),
    ),
    "relate": (
        lambda c: c.edit("Hens", related="Pets", narrow_match="wd:Q1", related_match="wd:Q2"),
        set(),
        {"hens related pets", "pets related hens", "hens narrowMatch Q1", "hens relatedMatch Q2"},
    ),
    "move": (
        lambda c: c.move("Hens", "Pets"),
        {"hens broader birds", "birds narrower hens", "hens broaderTransitive birds", "hens broaderTransitive animals"},
        {"hens broader pets", "pets narrower hens"},
    ),
    "move a top concept": (
        lambda c: c.move("Pets", "Animals"),
        {"pets topConceptOf two", "two hasTopConcept pets"},
        {"pets broader animals", "animals narrower pets", "pets inScheme two"},
    ),
    "bring back": (
        lambda c: c.retire("Felines", undo=True),
        {"felines deprecated true", "felines isReplacedBy cats"},
        set(),
    ),
    "file": (lambda c: c.file("Nests", "Hens"), set(), {"doc3 subject hens"}),
    "take out": (lambda c: c.file("Nests", "Birds", remove=True), {"doc3 subject birds"}, set()),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_changes_only_its_own_triples(edit, thesaurus, embedded, tmp_path):
    act, gone, new = EDITS[edit]
    embedded.save("x", ontostore.import_(thesaurus))
    act(embedded.curate("x"))
    before, after = graph_of(thesaurus), exported(embedded.get("x"), tmp_path)
    assert changes(before, after) == (gone, new)
    assert len(after) == len(before) - len(gone) + len(new)


def test_retiring_and_bringing_back_leave_no_trace(thesaurus, embedded, tmp_path):
    embedded.save("x", ontostore.import_(thesaurus))
    embedded.curate("x").retire("Birds", replaced_by="Pets")
    gone, new = changes(graph_of(thesaurus), exported(embedded.get("x"), tmp_path))
    assert {"birds deprecated true", "birds isReplacedBy pets", "hens broader animals", "doc3 subject pets"} <= new
    assert {"birds broader animals", "hens broader birds"} <= gone
    embedded.curate("x").retire("Birds", undo=True)
    assert triples(exported(embedded.get("x"), tmp_path)) == triples(graph_of(thesaurus))


def test_a_new_concept_is_in_the_namespace_and_the_scheme_of_the_vocabulary(embedded, tmp_path):
    embedded.save("g", ontostore.import_(GARDEN))
    iri = URIRef(embedded.curate("g").add("Sage", under="Herbs").concept.iri)
    assert iri.startswith("https://example.org/garden/")
    after = exported(embedded.get("g"), tmp_path)
    assert (
        {each[1:] for each in after - graph_of(GARDEN)}
        == set(after.predicate_objects(iri))
        == {
            (RDF.type, SKOS.Concept),
            (SKOS.prefLabel, Literal("Sage", lang="en")),
            (SKOS.broader, URIRef("https://example.org/garden/herbs")),
            (SKOS.inScheme, URIRef("https://example.org/garden/scheme")),
        }
    )
    assert (iri, RDF.type, OWL.Class) in exported(embedded.get("g"), tmp_path, form="owl")


def test_in_owl_a_restriction_stays_through_a_move_and_a_remark_follows_its_label(embedded, tmp_path):
    embedded.save("x", ontostore.import_(path := written(tmp_path, "x.ttl", ONTOLOGY)))
    embedded.curate("x").move("Pizza", "Bread")
    embedded.curate("x").edit("Pizza", label="Pie")
    after = exported(embedded.get("x"), tmp_path)
    assert changes(graph_of(path), after) == (
        {"Pizza subClassOf Food", "Pizza label Pizza"},
        {"Pizza subClassOf Bread", "Pizza label Pie"},
    )
    assert len(after) == len(graph_of(path)) and (None, OWL.annotatedTarget, Literal("Pie", lang="en")) in after


def test_what_has_no_use_is_shown_with_its_concept(run, tmp_path):
    run("import", written(tmp_path, "x.ttl", ONTOLOGY))
    shown = run("show", "x", "Pizza").out
    assert "[onProperty topping; someValuesFrom Cheese]" in shown and "disjoint with: Cheese" in shown


def test_without_individuals_nothing_of_the_files_objects_is_exported(thesaurus, tmp_path):
    after = exported(ontostore.import_(thesaurus), tmp_path, individuals=False, title="Beasts")
    gone, new = changes(graph_of(thesaurus), after)
    assert {each.split()[0] for each in gone} == {"doc1", "doc2", "doc3", "one"} and new == {"one title Beasts"}


@pytest.mark.parametrize(("form", "suffix"), [("skos", "ttl"), ("owl", "owl"), ("csv", "csv")])
def test_our_own_exports_import_with_their_ids(form, suffix, embedded, tmp_path):
    embedded.save("i", ontostore.taxonomy(EXAMPLES / "instruments.csv"))
    embedded.curate("i").edit("air jet", label="flutes", synonyms=["pipes"])
    embedded.curate("i").retire("tuned bars")
    (ours := embedded.get("i")).export(path := tmp_path / f"i.{suffix}", form)
    again = ontostore.import_(path)
    assert set(again.covers) == set(ours.covers) and parents(again) == parents(ours)
    assert "pipes" in next(each for each in again.concepts if each.label == "flutes").synonyms
    if form != "csv":
        assert members(again)["flutes"] == members(ours)["flutes"]
        assert triples(exported(again, tmp_path)) == triples(graph_of(path))


def test_approximate_reads_a_thesaurus_as_import_does(thesaurus):
    rough = {each.label: each for each in ontostore.approximate(thesaurus).concepts}
    (cats,) = (each for each in rough.values() if each.notations == ["007"])
    assert set(cats.lower) == {"Lions", "Purring explained"} and "Felines" not in " ".join(rough)
    assert CATS in cats.close_match and cats.exact_match == ["http://www.wikidata.org/entity/Q146"]


def test_a_later_release_keeps_the_edits_and_lists_the_conflicts(store, name, tmp_path):
    store.save(name, ontostore.import_(GARDEN))
    curator = store.curate(name)
    curator.edit("Basil", label="Sweet basil")
    curator.edit("Mint", label="Mints", synonyms=["mentha"], remove="spearmint")
    curator.move("Tomatoes", "Herbs")
    curator.add("Drip lines", under="Watering")
    text = GARDEN.read_text("utf-8").replace('"Basil"@en', '"Basils"@en').replace('"Seeds"@en', '"Seed"@en')
    text = text.replace('"peppermint"@en', '"peppermint"@en, "water mint"@en').replace(
        "broader :vegetables", "broader :plants"
    )
    text = "\n\n".join(each for each in text.split("\n\n") if not each.startswith((":watering", ":digging")))
    (tmp_path / "later.ttl").write_text(text, "utf-8")
    later = store.save(name, ontostore.import_(tmp_path / "later.ttl"))
    above = parents(later)
    assert (above["Tomatoes"], above["Drip lines"], above["Watering"]) == ({"Herbs"}, {"Watering"}, {"Equipment"})
    assert {"Sweet basil", "Seed", "Mints"} <= above.keys() and "Digging tools" not in above
    concepts = {each.label: each for each in later.concepts}
    assert set(concepts["Mints"].synonyms) == {"peppermint", "water mint", "mentha"}
    assert (
        concepts["Watering"].iri == "https://example.org/garden/watering" and "hoses" in concepts["Watering"].synonyms
    )
    conflicts = [note for note in later.notes if note.startswith("  ")]
    assert len(conflicts) == 3 and all(word in " ".join(conflicts) for word in ("'Basils'", "'Tomatoes'", "'Watering'"))
    assert ("Seed", ["Seeds"]) in [(each.label, each.was) for each in store.diff(f"{name}@3", name).curated]
    assert "watering prefLabel Watering" in changes(graph_of(tmp_path / "later.ttl"), exported(later, tmp_path))[1]
    assert store.check().problems == []


def test_a_revert_brings_the_sources_words_back(embedded, tmp_path):
    embedded.save("g", ontostore.import_(GARDEN))
    embedded.curate("g").move("Mint", "Vegetables")
    embedded.curate("g").edit("Mint", label="Mints", remove="spearmint")
    assert triples(exported(embedded.revert("g@1"), tmp_path)) == triples(graph_of(GARDEN))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("x.ttl", ":a :b :c .", "has no SKOS concept or OWL class"),
        ("x.ttl", ":a :b", "not valid RDF"),
        ("x.jsonld", '{"@context": "http://example.invalid/c", "@id": "a"}', "nothing is ever fetched"),
        ("x.ttl", " ".join(f":c{n + 1} skos:broader :c{n} ." for n in range(250)), "200 levels"),
    ],
)
def test_a_file_that_cannot_be_imported_says_why(name, text, words, tmp_path):
    with pytest.raises(InputError, match=words):
        ontostore.import_(written(tmp_path, name, text))


def test_a_release_that_would_make_a_circle_with_a_move_leaves_the_branch_where_it_was(embedded, tmp_path):
    embedded.save("x", ontostore.import_(written(tmp_path, "x.ttl", ":b skos:broader :a . :c skos:broader :a .")))
    embedded.curate("x").move("c", "b")
    later = embedded.save(
        "x", ontostore.import_(written(tmp_path, "x.ttl", ":b skos:broader :c . :c skos:broader :a ."))
    )
    assert (parents(later)["b"], parents(later)["c"]) == ({"a"}, {"b"}) and "circle" in later.notes[-1]


def test_an_object_that_is_taken_out_leaves_the_lists_that_name_it_whole(embedded, tmp_path):
    text = ":C a owl:Class ; owl:equivalentClass [ owl:oneOf (:a :b :c) ] . [] owl:distinctMembers (:a :b :c) ."
    embedded.save("x", ontostore.import_(written(tmp_path, "x.ttl", text)))
    embedded.curate("x").file("a", "C", remove=True)
    after = exported(embedded.remove("x", ["b"]), tmp_path)
    lists = [list(after.items(next(after.objects(None, each)))) for each in (OWL.oneOf, OWL.distinctMembers)]
    assert lists == [[X.c], [X.a, X.c]] and len(list(after.subjects(RDF.rest))) == 3
    assert set(exported(embedded.get("x"), tmp_path, individuals=False)) == {(X.C, RDF.type, OWL.Class)}
