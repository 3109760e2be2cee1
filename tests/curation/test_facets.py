"""A facet stays one concept while curators and new rows change its values."""

import pytest

import ontostore
from tests.store.samples import by_label
from tests.taxonomy.test_catalogues import products, tree

BRANDS = {"Alder", "Birch", "Cedar", "Dogwood"}


@pytest.fixture
def shop():
    with ontostore.connect() as store:
        store.save("shop", ontostore.taxonomy(products()))
        yield store


def rebranded(**brands):
    return products().replace({"brand": brands})


def below(store, label):
    shop = store.get("shop")
    labels = {each.id: each.label for each in shop.concepts}
    return {labels[child] for child, parent in shop.covers if labels[parent] == label}


def test_a_renamed_facet_follows_its_values_through_relearning(shop):
    head = shop.curate("shop").edit("by brand", label="Makers").concept.id
    shop.curate("shop").edit("Cedar", note="Our own.")
    shop.update("shop", rebranded(Cedar="Elm", Birch="Fir"), relearn=True)
    assert below(shop, "Makers") == {"Alder", "Cedar", "Dogwood", "Elm", "Fir"}
    heads = [each for each in shop.get("shop").concepts if each.rule and len(each.rule[0]["in"]) > 3]
    assert [each.id for each in heads] == [head]


def test_a_retired_facet_stays_away_when_a_value_is_new(shop):
    shop.curate("shop").retire("by brand")
    shop.update("shop", rebranded(Cedar="Elm"), relearn=True)
    assert "by brand" not in shop.get("shop").labels and "Elm" in below(shop, "everything")


@pytest.mark.parametrize("under", [None, "by brand"])
def test_a_facet_takes_in_an_added_value_and_lets_go_of_a_retired_one(shop, under):
    frame = products()
    frame.loc[:2, "brand"] = "Elm"
    shop.update("shop", frame)
    shop.curate("shop").add("Elm", "brand=Elm", under=under)
    shop.curate("shop").retire("Birch")
    for _ in range(2):
        assert below(shop, "by brand") == BRANDS - {"Birch"} | {"Elm"}
        assert tree(shop.get("shop"))["everything"][-1] == "by brand"
        assert by_label(shop.get("shop"), "by brand").size == (frame.brand != "Birch").sum()
        shop.update("shop", frame, relearn=True)


def test_a_rule_may_list_forms_of_a_word_that_no_row_has_yet(shop):
    shop.curate("shop").add("digging", "title=spade|spades")
    answer = shop.get("shop").classify({"title": "Two spades"})
    assert "digging" in [each.label for each in answer.concepts]
    with pytest.raises(ontostore.InputError, match="Did you mean 'rake'"):
        shop.curate("shop").add("raking", "title=rakke")
