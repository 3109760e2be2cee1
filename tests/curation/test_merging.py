"""Merging approximate ontologies keeps the concepts that have words."""

import numpy as np
import pandas as pd
import pytest

import ontostore
from tests.store.samples import by_label, fruit, rough_fruit


def cloud(seed, named):
    """Points without gaps between them, so that every sample is clustered differently."""
    frame = pd.DataFrame(np.random.default_rng(seed).random((150, 2)).round(3), columns=["x", "y"])
    return frame.assign(name=[f"point {seed}-{number}" for number in range(150)]) if named else frame


def name_all(stored, prefix):
    """For each new name, the objects that its concept stands for."""
    model, named = stored.model, {}
    for number in range(1, len(model.ids) - 1):
        named[stored.label(model.ids[number], f"{prefix} {number}").label] = set(model.base[number].tolist())
    return named


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("target", ["first", "both"])
def test_the_curated_clusters_of_both_sides_stay(named, target):
    with ontostore.connect() as store:
        sides = [
            store.save(name, ontostore.approximate(cloud(seed, named), max_concepts=10))
            for seed, name in enumerate(["first", "second"])
        ]
        names = [name_all(side, side.name) for side in sides]
        merged = store.merge("first", "second", name=target)
        places = {text: at for at, each in enumerate(merged.concepts) for text in (each.label, *(each.synonyms or ()))}
        for start, own in zip((0, 150), names, strict=True):
            assert len(own) > 4
            for text, before in own.items():
                now = {row - start for row in merged.model.base[places[text]].tolist() if 0 <= row - start < 150}
                assert len(now & before) >= 0.85 * len(now | before)
        assert all(by_label(merged, text).id == by_label(store.get("first@1"), text).id for text in names[0])
        assert (merged.model.strict, any("not strict" in note for note in merged.notes)) == (False, True)
        assert store.check().problems == []
        assert {*names[0]} <= set(store.update(target, relearn=True).labels)


def test_one_concept_on_both_sides_stays_one(store, name):
    frames = fruit(), fruit(seed=1, first=60)
    for make in (rough_fruit, lambda frame: ontostore.approximate(frame.drop(columns="kind"), max_concepts=6)):
        for side, frame in zip("ab", frames, strict=True):
            stored = store.save(f"{name}-{side}", make(frame))
            melons = set(frame.name[frame.kind == "melon"])
            stored.label(next(each.id for each in stored.concepts if set(each.lower) == melons), f"Melons {side}")
        merged = store.merge(f"{name}-a", f"{name}-b", name=f"{name}-both")
        melons = by_label(merged, "Melons a")
        assert (melons.size, melons.synonyms, merged.model.strict) == (40, ["Melons b"], True)
        name += "-again"
