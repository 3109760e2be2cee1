"""Whether a column's cells are one value each, lists of values, paths or text. A sample of the cells decides."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

from ontostore.model.table import ColumnKind
from ontostore.read.sheet import LIST_MARK, Cells
from ontostore.read.types import prose, words
from ontostore.read.types.codes import identifiers_in
from ontostore.read.types.words import BRACKETS, LINE_BREAK, PRINTED_LIST, TAG_SEPARATORS, split_tags

SLUGS = "slugs"

_ARROWS = ("->", ">", "»", "›", "→", "::")  # These mean little else than "and below it".
_STEPS = (*_ARROWS, "|", " / ", "/", "\\", " - ", " – ")
_DEEPEST = 12
_LETTER = re.compile(r"[^\W\d_]")
_MARKUP = re.compile(r"[<{]|://|\w=")
_RECORD = re.compile(r"""\[? ?\{ ?["'][^"']*["'] ?:|a:\d+:\{|\w+=[^=]*[,;|] ?\w+=""")  # JSON, PHP or a=1,b=2
_NUMBER = re.compile(r"[\[(]?-?\d+(\.\d+)?(?:e-?\d+)?[\])]?")

# Some different cells, with the number of rows that hold each.
Sample = Mapping[str, int]


@dataclass(frozen=True)
class Shape:
    kind: ColumnKind = "category"
    separator: str | None = None  # between the items of a cell, unless its source had lists of its own
    step: str | None = None  # between the levels of a path
    useless: str | None = None  # why such cells would say nothing


def shape_of(cells: Cells, missing: Collection[str], step: str | None = None) -> Shape:
    """With a `step`, the cells are known to be paths."""
    lined = {words.unescaped(text): rows for text, rows in cells.variety().items() if text not in missing}
    sample = {text.replace(LINE_BREAK, " "): rows for text, rows in lined.items()}
    printed = BRACKETS if sample and all(map(PRINTED_LIST.fullmatch, sample)) else None
    listed = printed or any(text.startswith(LIST_MARK) for text in sample)
    items = _items(sample, printed)
    if step:
        return Shape("path", printed if listed else _between_paths(lined, step), step)
    are_records = 2 * sum(map(bool, map(_RECORD.match, sample))) > len(sample.keys() - {"[]"})
    if useless := (not are_records and identifiers_in(items)) or _vectors_in(sample):
        return Shape("tags" if listed else "category", printed, useless=useless)
    for mark in filter("".join(items).__contains__, _STEPS):
        separator = printed if listed else _between_paths(lined, mark)
        if _nest(_items(lined if separator == LINE_BREAK else sample, separator), mark):
            return Shape("path", separator, mark)
    if (listed or are_records) and _list_levels(sample):
        return Shape("path", printed, BRACKETS)
    if are_records:
        between = next((mark for mark in TAG_SEPARATORS if _are_settings(_items(sample, mark))), None)
        return Shape("tags", between) if between else Shape(useless="records")
    if items and all(re.fullmatch(r"(/[^\s/]+){2,}/?", item) for item in items):
        return Shape("tags" if listed else "category", printed, useless="web addresses")
    if listed:
        is_text = _length(items) > 4 and (prose.are_sentences(items) or sum(items.values()) < 2 * len(items))
        return Shape("text" if is_text else "tags", printed)
    for separator in (*TAG_SEPARATORS, LINE_BREAK, " "):
        if _are_lists(lined if separator == LINE_BREAK else sample, separator):
            return Shape("tags", separator)
    is_text, useless = prose.judged(sample, cells.size)
    are_slugs = is_text and 10 * sum(" " in text or not text.isascii() for text in sample) < len(sample)
    return Shape("text" if is_text else "category", useless=SLUGS if are_slugs else useless)


def _items(sample: Sample, separator: str | None) -> Counter[str]:
    items: Counter[str] = Counter()
    for text, rows in sample.items():
        for item in split_tags(text, [separator] if separator else ()):
            items[item] += rows
    return items


def _length(texts: Collection[str]) -> float:
    return sum(len(text.split()) for text in texts) / max(len(texts), 1)


def _are_settings(items: Collection[str]) -> bool:
    return sum(bool(re.fullmatch(r"\w+=[^=]*", item)) for item in items) > 0.8 * len(items)


def _list_levels(sample: Sample) -> bool:
    """Whether each list is one path: an item has the same items before it, wherever it stands."""
    paths: Counter[str] = Counter()
    for text, rows in sample.items():
        paths["|".join(words.levels_in(text))] += rows
    lists = [path.split("|")[:_DEEPEST] for path in paths if path]
    places = Counter(start[-1] for start in {tuple(own[: at + 1]) for own in lists for at in range(len(own))})
    settled = [places[item] == 1 for own in lists for item in own]
    return sum(settled) >= 0.85 * len(settled) and _nest(paths, "|")


def _vectors_in(sample: Sample) -> str | None:
    """Numbers that have fractions, or repeat within a cell, are coordinates or a series, and no set of things."""
    lists = [
        split_tags(text, ",;|") for text in sample if text.startswith((LIST_MARK, "[")) or re.search(r", |\|", text)
    ]
    if not lists or not all(_NUMBER.fullmatch(item) or item == "[]" for items in lists for item in items):
        return None
    uses = Counter(item for items in lists for item in items)
    measured = 2 * sum("." in item for item in uses) > len(uses) > max(len(lists), 12) / 2
    series = 4 * sum(len(set(items)) < len(items) for items in lists) > len(lists)
    single = sum(map(bool, map(_NUMBER.fullmatch, sample))) if measured else 0
    return "vectors" if (measured or series) and 2 * (len(lists) + single) > len(sample) else None


def _are_lists(sample: Sample, separator: str) -> bool:
    """The items of lists are short, and recur. A mark that may stand within one value needs more evidence."""
    marked = [text for text in sample if separator in text]
    # The comma of "SR 1,295" or "0,5 l" is part of a number.
    in_numbers = separator == "," and not any(re.search(r"(?<!\d),|,(?!\d)|^[\d,]+$", text) for text in marked)
    if not marked or in_numbers:
        return False
    lists = [items for text in sample if (items := split_tags(text.casefold(), [separator]))]
    several, alone = [items for items in lists if len(items) > 1], {items[0] for items in lists if len(items) == 1}
    uses = Counter(item for items in lists for item in set(items))
    parts, later = {item for items in several for item in items}, [item for items in several for item in items[1:]]
    recurring = sum(uses[item] > 1 for item in parts)
    if not recurring or _length(uses) > 4 or prose.are_sentences(parts):
        return False
    # "Lyon, France" and "Ashby, Ann" have parts, but each keeps to its place and none stands alone.
    leading = {items[0] for items in several}
    moving = sum(item in leading for item in later) / len(later)
    if separator == " ":
        return len(several) > 2 and len(parts & alone) >= 0.8 * len(parts) and moving > 0
    # A country may stand alone among towns with theirs, so of two parts it is the first that counts.
    telling = [items[:1] if len(items) == 2 and separator == "," else items for items in several]
    free = max(moving, sum(not alone.isdisjoint(items) for items in telling) / len(several))
    # A few names such as "Nail, 2 mm, zinc" among hundreds of plain ones make no column of lists.
    are_pairs, keep_recurring = len(later) < 1.2 * len(several), recurring > max(0.6 * len(parts), len(alone) / 10)
    if separator != "," or not any(", " in text for text in marked):
        return 4 * recurring >= min(len(uses), 100) if free else keep_recurring
    if free > (0.45 if are_pairs else 0.25):
        return 4 * recurring >= min(len(uses), 100) and sum(n for n in uses.values() if n > 1) > 0.3 * uses.total()
    return not are_pairs and (keep_recurring or prose.are_people(list(_items(sample, separator))))


def _between_paths(sample: Sample, step: str) -> str | None:
    """The mark after which a cell starts again from the top. A comma or a line break may also stand within a path."""
    for separator in (mark for mark in (LINE_BREAK, *TAG_SEPARATORS) if mark != step):
        lists = [paths for text in sample if (paths := split_tags(text, [separator]))]
        tops = {paths[0].split(step)[0].strip() for paths in lists}
        afresh = later = 0
        for paths in lists:
            own = Counter(path.split(step)[0].strip() for path in paths)
            for before, path in pairwise(paths):
                top = path.split(step)[0].strip()
                is_top = top in tops or own[top] > 1 or (separator not in (",", LINE_BREAK) and step in path)
                afresh += is_top and not before.endswith(step.strip())
                later += 1
        if 2 * afresh > later:
            return separator
    return None


def _nest(items: Sample, step: str) -> bool:
    """Whether these are paths: names that branch from a few at the top, and keep to their level and their parent."""
    paths = {tuple(filter(None, map(str.strip, item.split(step)))) for item in items} - {()}
    deep = [path for path in paths if len(path) > 1]
    names = {name for path in deep for name in path}
    worded = [name for name in names if len(name) > 1 or name.isupper() if _LETTER.search(name)]
    if not deep or 5 * len(deep) < len(paths) or len(worded) < 0.7 * len(names) or _length(names) > 6:
        return False
    if 10 * sum(bool(_MARKUP.search(item)) for item in items) > len(items):
        return False
    below = Counter(path[0] for path in paths)
    branching = sum(below[path[0]] > 1 for path in deep) / len(deep)
    if step in _ARROWS:
        return branching >= 0.5 or all(f" {step} " in item for item in items)
    parents = Counter(name for _, name in {link for path in deep for link in pairwise(path)})
    lower, depth = [path[-1] for path in deep], max(map(len, deep))
    is_tree = sum(parents[name] == 1 for name in lower) >= 0.8 * len(deep) or (depth > 2 and step != "|")
    # Titles such as "Oak chair - red" branch too, but each names one row.
    are_shared = sum(items.values()) >= 1.5 * len(items) or (depth > 2 and all(path[:-1] in paths for path in deep))
    forks = sum(count > 1 for count in Counter(path[:-1] for path in deep).values())
    keep_level = 10 * sum(name in below for name in lower) <= len(deep)
    return (
        branching >= 0.7 and forks > 1 and is_tree and are_shared and keep_level and _length(set().union(*paths)) <= 4
    )
