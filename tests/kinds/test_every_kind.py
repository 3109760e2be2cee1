"""What holds for every kind of ontology, on both engines. A new kind is one more line in `MAKERS`."""

import csv

import pandas as pd
import pytest
from rdflib import OWL, SKOS, Graph, Literal, URIRef

import ontostore
from ontostore import InputError
from ontostore.hierarchy.search import search
from ontostore.kinds import KINDS
from tests.store.samples import by_label, fruit, shape

MAKERS = {"lattice": ontostore.build, "taxonomy": ontostore.taxonomy, "approximate": ontostore.approximate}
ROWS = fruit(45)


def certain(concept):
    return concept.lower if concept.extent is None else concept.extent


@pytest.fixture(params=MAKERS)
def make(request):
    return lambda rows=ROWS, **options: MAKERS[request.param](rows, **{"id": "name", "label": "kind"} | options)


@pytest.fixture
def stored(store, name, make):
    return store.save(name, make())


def melons(ontology):
    return next(each for each in ontology.concepts if set(certain(each)) == set(ROWS.name[ROWS.kind == "melon"]))


def test_every_kind_is_tested():
    assert set(MAKERS) == set(KINDS)


def test_it_is_stored_asked_shown_and_moved(store, name, make, stored, tmp_path, run):
    made = make()
    assert (stored.concepts, stored.covers, stored.counts) == (made.concepts, made.covers, made.counts)
    assert shape(make(ROWS[::-1])) == shape(made)
    members = {each.id: set(certain(each)) for each in stored.concepts}
    assert all(members[child] <= members[parent] for child, parent in stored.covers)
    rows = stored.query("MATCH (c:Concept {version: $version}) RETURN c.id AS id, c.size AS size")
    assert {row["id"]: row["size"] for row in rows} == {id: len(own) for id, own in members.items()}

    holding = {id for id, own in members.items() if "fruit 2" in own}
    most_specific = holding - {parent for child, parent in stored.covers if child in holding}
    assert {each.id for each in stored.classify_object("fruit 2").concepts} == most_specific
    new = fruit(6, seed=3)
    assert [answer.prediction for answer in stored.classify_all(new.drop(columns="kind"))] == list(new.kind)
    assert melons(stored).id in [each.id for each in stored.bounds(certain(melons(stored))).mgc]

    assert melons(stored).label in run("show", name, "--json").out
    run("draw", name, "-o", tmp_path / "picture.svg", "--object", "fruit 2")
    assert melons(stored).id in (tmp_path / "picture.svg").read_text()
    assert list(stored.to_dataframe().index) == list(stored.to_networkx()) == list(members)
    store.dump(name, tmp_path / "dump")
    assert store.restore(tmp_path / "dump", name=f"{name}-copy")[0].concepts == stored.concepts
    assert store.check(name).problems == store.check(f"{name}-copy").problems == []


def test_words_reach_answers_search_cypher_and_exports(store, name, stored, tmp_path):
    id, curator = melons(stored).id, store.curate(name)
    curator.edit(id, label="Melons", definition="Large.", note="Keep cool", synonyms="Pepos", match="urn:x:melon")
    curator.edit("melons", label="Melonen", definition="Groß.", lang="de", broad_match="urn:x:fruit")
    assert store.get(name).version == 1
    later = store.add(name, fruit(3, seed=2, first=45))
    concept = by_label(later, "Melons")
    assert (concept.definition, concept.synonyms, concept.broad_match) == ("Large.", ["Pepos"], ["urn:x:fruit"])
    assert [hit.concept.id for hit in search(later.curated, "pepo", ["concept"], 8)[0]] == [concept.id]
    query = "MATCH (t:Term {ontology: $ontology}) WHERE t.label = 'Melons' RETURN t.id AS id, t.exact_match AS match"
    assert later.query(query) == [{"id": concept.id, "match": ["urn:x:melon"]}]
    for form in ("owl", "skos"):
        later.export(tmp_path / "out.ttl", form, base_iri="urn:x:")
        said = set(Graph().parse(tmp_path / "out.ttl").predicate_objects(URIRef(f"urn:x:{concept.id}")))
        assert said >= {
            (SKOS.definition, Literal("Groß.", lang="de")),
            (SKOS.altLabel, Literal("Pepos", lang="en")),
            (SKOS.note, Literal("Keep cool", lang="en")),
            (SKOS.exactMatch, URIRef("urn:x:melon")),
            (SKOS.broadMatch, URIRef("urn:x:fruit")),
        }

    later.export(sheet := tmp_path / "concepts.csv")
    assert curator.import_(sheet).changes.curated == []
    with sheet.open(encoding="utf-8-sig", newline="") as stream:
        rows = [
            row | {"synonyms": "Gourds | Pepos"} if row["id"] == concept.id else row for row in csv.DictReader(stream)
        ]
    pd.DataFrame(rows).to_csv(sheet, index=False)
    assert [(each.field, each.now) for each in curator.import_(sheet).changes.curated] == [
        ("synonyms", ["Gourds", "Pepos"])
    ]
    assert store.get(name).version == 2


def test_rows_are_updated_removed_and_reverted(store, name, stored):
    store.curate(name).edit(melons(stored).id, label="Melons")
    assert not store.update(name, ROWS[::-1]).changed
    corrected = pd.concat([ROWS[1:], fruit(2, seed=2, first=45)]).set_index("name")
    corrected.loc["fruit 1"] = corrected.loc["fruit 2"]
    assert store.update(name, corrected.reset_index(), dry_run=True).preview.objects_removed == ["fruit 0"]
    updated = store.update(name, corrected.reset_index())
    assert (updated.version, updated.notes[0]) == (2, "2 rows added, 1 corrected and 1 removed.")
    assert "fruit 1" in certain(by_label(updated, "Melons"))
    if stored.model.lasting:
        assert set(updated.covers) == set(stored.covers)
    assert "fruit 1" not in certain(store.remove(name, ["fruit 1"]).concepts[0])

    relearnt = store.update(name, corrected.assign(ripe=[True, False] * 23).reset_index(), relearn=True)
    assert "ripe" in relearnt.attributes
    assert set(certain(by_label(relearnt, "Melons"))) == set(certain(by_label(updated, "Melons")))
    gone = {iri[-32:] for iri in relearnt.to_rdflib("skos").subjects(OWL.deprecated)}
    assert not stored.model.lasting or {each.id for each in stored.concepts} <= {*relearnt.model.ids, *gone}

    store.curate(name).edit("Melons", label="Gourds")
    assert store.revert(f"{name}@1").concepts == store.get(f"{name}@1").concepts
    assert store.check(name).problems == []


@pytest.mark.parametrize("id", ["name", ""], ids=["named", "numbered"])
def test_update_guards_the_stored_rows(make, id, run, tmp_path):
    rows = ROWS if id else ROWS.drop(columns="name")
    with ontostore.connect() as store:
        store.save("fruit", make(rows, id=id))
        with pytest.raises(InputError, match=r"lacks the stored column 'width'.*If 'widht' is meant"):
            store.update("fruit", rows.rename(columns={"width": "widht"}))
        unchanged = store.update("fruit", rows[::-1].assign(price=range(45)))
        assert (unchanged.version, unchanged.changed) == (1, False)
        assert "'price' is new" in unchanged.notes[0]
    rows[:20].to_csv(few := tmp_path / "few.csv", index=False)
    assert "remove 25 of the 45 rows" in run("update", "fruit", few, status=2).err
    assert run("update", "fruit", few, "--yes", "--json").json["counts"]["objects"] == 20
    assert run("update", "fruit", few).out == "fruit@2 is up to date.\n"


def test_the_stored_recipe_builds_the_same_and_dropped_options_are_named(make, run, tmp_path):
    with ontostore.connect() as store:
        first = store.save("fruit", make(ignore=["colour"]))
        run("recipe", "fruit", "-o", tmp_path / "fruit.toml")
        again = store.save("fruit", make(recipe=tmp_path / "fruit.toml", id=None, label=None))
        assert (shape(again), [note for note in again.notes if "had" in note]) == (shape(first), [])
        assert "`label='kind'`, `ignore='colour'`" in store.save("fruit", make(label=None)).notes[-1]
