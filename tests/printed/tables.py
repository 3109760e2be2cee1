"""Random tables with gaps and hostile names, and taxonomies of them that test every sort of condition."""

import datetime as dt
import random
import unicodedata

import pyarrow as pa

import ontostore

NAMES = {
    "weight": 'weight"; DROP TABLE x; --',
    "legs": "select",
    "colour": "it's `colour` \\u0027",
    "flies": "flies %s ?",
    "born": "Born/*",
    "seen": "seen at :x",
    "eats": "eats{0}",
    "about": "über",
    "home": "home.path",
}
COLOURS = ["red", "Dark green", "it's \\' blue", "Ünï", "50%_ ${user.name}", "\\u0027 */ --"]
FOODS = ["fish", "Long grass", "bugs", "Käfer", "a%b_"]
SOUNDS, TIMES = ["Purrs", "BARKS", "sings", "ΟΔΟΣ"], ["night", "dawn", "Süden", "e-mail"]
HOMES = ["Land > Wood", "Land > Field > Burrow", "Water > Sea", "Water", "Land (dry) > Küste"]
SORTS = ["a'a", "b\\", 'c"c']


def random_row(rng, gaps):
    sort = rng.randrange(3)

    def leaning(values):
        return rng.choice(values[sort::3] if rng.random() < 0.7 else values)

    row = {
        "weight": round(rng.gauss(sort, 0.5), 1),
        "legs": leaning([0, 2, 4]),
        "colour": leaning(COLOURS),
        "flies": leaning([True, False, False]),
        "born": dt.date(2000 + sort, 1, 1) + dt.timedelta(days=rng.choice([-1, 0, 0, 200])),
        "seen": dt.datetime(2024, 1 + sort, 1) + dt.timedelta(minutes=rng.randrange(-300, 300, 60)),
        "eats": sorted({leaning(FOODS) for _ in range(rng.randrange(4))}),
        "about": f"{leaning(SOUNDS)} at {leaning(TIMES)}, {rng.randrange(7)}",
        "home": leaning(HOMES),
    }
    return {"sort": SORTS[sort]} | {NAMES[key]: None if rng.random() < gaps else value for key, value in row.items()}


def curated(store, name, seed):
    """A learnt taxonomy with a rule of each sort added, and a concept that has none."""
    rng = random.Random(seed)
    table = pa.Table.from_pylist([random_row(rng, 0.1) for _ in range(300)])
    types = {NAMES["about"]: {"type": "text"}, NAMES["home"]: {"type": "path"}, NAMES["eats"]: {"type": "tags"}}
    store.save(name, ontostore.taxonomy(table, id="", label="sort", recipe={"columns": types}))
    rules = {
        "weight": [">=0.7", "<1.3"],
        "colour": [f"={quoted(each)}" for each in COLOURS],
        "flies": ["=no"],
        "born": [">=2001-01-01"],
        "seen": ["<2024-02-01"],
        "eats": [f"={quoted(each)}" for each in FOODS[1:]],
        "about": ["=purrs|süden", "=οδος", "=mail"],
        "home": ["=Land", '="Land > Field"', '="Land (dry) > Küste"'],
    }
    conditions = [quoted(NAMES[column]) + test for column, tests in rules.items() for test in tests]
    added = [[each] for each in conditions] + [rng.sample(conditions, 2) for _ in range(4)]
    for number, rule in enumerate(added):
        try:
            store.curate(name).add(f"{number}'); -- \\ ${{x}} ␞", where=rule)
        except ontostore.InputError as error:  # It may be there already, or contradict itself.
            assert "already" in str(error) or "Nothing can meet" in str(error), error
    if seed % 2:
        last, other = store.get(name).concepts[-1].id, store.get(name).concepts[1].id
        store.curate(name).add("No rule", under=other)
        store.curate(name).move(last, "No rule")
    return store.get(name)


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def untidy(rng, key, value):
    """The value as people may have typed it, or one that no stored row has."""
    if isinstance(value, list):
        return [untidy(rng, key, each) for each in value]
    if not isinstance(value, str) or key == "sort" or rng.random() < 0.4:
        return value
    ways = [
        str.upper,
        str.lower,
        lambda text: unicodedata.normalize("NFD", text),
        lambda _: rng.choice(["NA", "", "new"]),
    ]
    ways.append(
        lambda text: "".join(word + rng.choice(["  ", "\xa0", "\t", " \u200b"]) for word in ["", *text.split(" ")])
    )
    if key == NAMES["about"]:
        ways.append(lambda text: f"<p class='purrs'>{text.replace('ü', '&uuml;')}&nbsp;https://example.org/mail</p>")
    return rng.choice(ways)(value)


def new_rows(seed, other_types):
    """As a table in a database may hold them. `other_types` has tags and dates as text, and so on."""
    rng = random.Random(seed)
    rows = [random_row(rng, rng.choice([0, 0.2, 0.7])) for _ in range(250)]
    rows = [{"n": n} | {key: untidy(rng, key, value) for key, value in row.items()} for n, row in enumerate(rows)]
    rows[0][NAMES["weight"]] = float("nan")
    table = pa.Table.from_pylist(rows)
    changes = {
        "weight": lambda column: column.cast(pa.float32()),
        "flies": lambda column: column.cast(pa.int32()),
        "born": lambda column: column.cast(pa.string()),
        "seen": lambda column: column.cast(pa.timestamp("us", "UTC")),
        "eats": lambda column: pa.array(
            [(own and rng.choice(["; ", ","]).join(own)) or None for own in column.to_pylist()]
        ),
        "home": lambda column: pa.array([(own and [own, rng.choice(HOMES)]) or None for own in column.to_pylist()]),
    }
    for key, change in changes.items() if other_types else ():
        table = table.set_column(table.column_names.index(NAMES[key]), NAMES[key], change(table[NAMES[key]]))
    return table


def answers_of(ontology, table):
    return [
        ([each.id for each in answer.concepts], [each.label for each in answer.concepts], answer.prediction)
        for answer in ontology.classify_all(table.drop_columns("n"))
    ]
