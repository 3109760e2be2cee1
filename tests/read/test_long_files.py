"""A long file is split in blocks and its cells stay in Arrow. That must change nothing in what is read."""

import random

import numpy as np
import pytest

import ontostore
from ontostore.errors import InputError
from ontostore.read import packed, sheet
from ontostore.read.formats import delimited, splitting
from ontostore.read.types import numbers
from tests.read.files import content, read, values

COLUMNS = {
    "name": lambda chance, row: f"item {row}",
    "twins": lambda chance, row: f"née  {row % 70}",
    "fine": lambda chance, row: repr(chance.gauss(0, 10) * 10 ** chance.randint(-8, 8)),
    "doubtful": lambda chance, row: f"{chance.uniform(1, 99):.3f}",
    "commas": lambda chance, row: f"{chance.uniform(0, 9999):_.2f}".replace(".", ",").replace("_", "."),
    "spaced": lambda chance, row: f" {chance.uniform(0, 99):.2f}\u00a0kg",
    "prices": lambda chance, row: chance.choice(["${:.2f}", "(${:.2f})", "+{:.2f}"]).format(chance.uniform(0, 99)),
    "codes": lambda chance, row: f"{chance.randrange(10**5):06}",
    "count": lambda chance, row: str(row + 1),
    "colour": lambda chance, row: chance.choice(["red", "Red", "blue", '"a;b"', '"two\nlines"']),
    "flag": lambda chance, row: chance.choice(["yes", "no"]),
    "seen": lambda chance, row: f"20{chance.randint(10, 29)}-0{chance.randint(1, 9)}-1{chance.randint(0, 9)}",
}
SLIPS = ["", "NA", "-", "oops", "<5", "1e999", '"7"', "1;2"]


def random_file(seed: int) -> str:
    chance = random.Random(seed)
    names = chance.sample(list(COLUMNS), chance.randint(1, 5))
    slips = chance.sample(SLIPS, chance.randint(0, 2))
    rows = [
        [chance.choice(slips) if slips and chance.random() < 0.02 else COLUMNS[name](chance, row) for name in names]
        for row in range(150)
    ]
    for odd in chance.sample([[], [""] * len(names), names, rows[0][:-1]], chance.randint(0, 2)):
        rows.insert(chance.randrange(len(rows)), odd)
    return "\n".join(map(";".join, [names, *rows])) + chance.choice(["", "\n", "\n\n"])


def outcome(text: str):
    try:
        table = read(text)
        return content(table), table.schema, table.notes, content(read(text, like=table))
    except InputError as error:
        return str(error).partition("data.csv")[2]


@pytest.fixture
def as_if_long(monkeypatch):
    def lower_the_thresholds():
        for module in (packed, sheet, delimited, splitting):
            monkeypatch.setattr(module, "MANY", 8)
        monkeypatch.setattr(delimited, "_MANY_ROWS", 8)
        monkeypatch.setattr(delimited, "_CHARACTERS_AT_ONCE", 700)
        monkeypatch.setattr(numbers, "_AT_ONCE", 37)

    return lower_the_thresholds


@pytest.mark.parametrize("seed", range(120))
def test_a_file_reads_alike_in_blocks(seed, as_if_long):
    expected = outcome(random_file(seed))
    as_if_long()
    assert outcome(random_file(seed)) == expected


def test_a_long_file_keeps_every_digit_and_names_the_line_of_a_fault():
    sizes = np.random.default_rng(0).lognormal(0, 9, 120_000).tolist()
    lines = ["name,size,sort", *(f"n{row},{size!r},s{row % 300}" for row, size in enumerate(sizes))]
    table = read("\n".join(lines), columns={"sort": {"type": "category"}})
    assert table.objects == [f"n{row}" for row in range(len(sizes))]
    assert values(table) == {"size": sizes, "sort": [f"s{row % 300}" for row in range(len(sizes))]}
    lines[119_000] = "odd,about 7,s1"
    with pytest.raises(InputError, match="line 119001: 'about 7'"):
        read("\n".join(lines), like=table)
    with pytest.raises(InputError, match="line 119002: 'about 7'"):
        read("\n".join(["name,size,sort\n", *lines[1:]]), like=table)


def test_very_many_names_are_stored_and_found(store, tmp_path):
    (path := tmp_path / "long.csv").write_text("name,sort\n" + "".join(f"n{row},s{row % 3}\n" for row in range(12_000)))
    store.save("long", ontostore.taxonomy(path, by=["sort"]))
    assert store.get("long").classify_object("n11999").concepts[0].label.endswith("s2")
    assert not store.update("long", path).changed
