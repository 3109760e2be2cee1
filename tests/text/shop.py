"""A small catalogue with a text, paths, and rows that have several labels."""

import pandas as pd

import ontostore

SECRET = "Zanzibar"
KINDS = [
    ("Steel spade for digging", "Garden/Tools/Spades", "outdoor;metal"),
    ("A RAKE of steel, for leaves", "Garden/Tools", "outdoor;metal"),
    ("Clay pot for herbs", "Garden/Pots", "outdoor"),
    ("Steel pan for frying", "Home & Kitchen/Pans", "indoor;metal"),
    ("Clay jug, for Öl", "Home & Kitchen", "indoor"),
]
RECIPE = {"columns": {"path": {"type": "path", "separator": "/"}, "use": {"type": "tags"}}}
ASKED = {"columns": RECIPE["columns"] | {"about": {"type": "text"}}}


def rows(start=0, stop=30):
    return pd.DataFrame(
        {"name": f"item{number}", "about": f"{about}. Ask {SECRET} {number} about that one.", "path": path, "use": use}
        for number in range(start, stop)
        for about, path, use in [KINDS[number % len(KINDS)]]
    )


def lattice(recipe=ASKED):
    return ontostore.build(rows(), id="name", label="use", recipe=recipe)


def taxonomy(table=None):
    return ontostore.taxonomy(rows() if table is None else table, id="name", label="use", recipe=ASKED, max_concepts=1)


def curated(store, name):
    store.save(name, taxonomy())
    curator = store.curate(name)
    for label, where in {
        "for soil": "about=SPADE|rake|pot",
        "steel for soil": "about=spade|rake|pot & about=steel",
        "garden": "path=Garden",
        "spades": "path=Garden/Tools/Spades",
    }.items():
        curator.add(label, where)
    return store.get(name)
