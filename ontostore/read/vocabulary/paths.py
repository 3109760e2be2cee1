"""Concepts that go by their paths: a list with one on each line, or an indented outline."""

import os
import re
from collections.abc import Iterable, Sequence

from ontostore.errors import InputError, TooLargeError
from ontostore.model.vocabulary import MOST_LEVELS, Entry, Listed, path_id
from ontostore.read.encodings import decode
from ontostore.read.text import name_of, read_bytes
from ontostore.text.names import clean_name, id_of

# As in the lists of Google and of Shopify: `536 - Home & Garden` and `gid://shopify/TaxonomyCategory/ap : Animals`.
_CODED = re.compile(r"(\d\S*) - (.+)|(\S+) : (.+)")
_BULLET = re.compile(r"[-*+•] ")
_OTHER_STEPS = ("›", "»", "::", "\\", "|", "/", "\t")


class PathTree:
    """Gathers concepts by their paths, in any case of letters. Those above one are made as they are needed."""

    def __init__(self) -> None:
        self.concepts: dict[str, Listed] = {}

    def add(self, labels: Sequence[str]) -> Listed:
        if (id := path_id(labels)) not in self.concepts:
            parents = [self.add(labels[:-1]).id] if len(labels) > 1 else []
            self.concepts[id] = Listed(id, labels[-1], Entry(words={"label": {"": (labels[-1],)}}), parents)
        return self.concepts[id]

    def by_codes(self) -> list[Listed]:
        """A concept with a code of its own keeps its id when a later release renames or moves it."""
        codes: dict[str, list[str]] = {}
        for id, each in self.concepts.items():
            for code in each.entry.words.get("notations", {}).get("", ())[:1]:
                codes.setdefault(code, []).append(id)
        ids = {own[0]: id_of(f"code {code}") for code, own in codes.items() if len(own) == 1}
        for each in self.concepts.values():
            each.id, each.parents = ids.get(each.id, each.id), [ids.get(parent, parent) for parent in each.parents]
        return list(self.concepts.values())


def labels_in(path: str, step: str = ">") -> list[str]:
    labels = list(filter(None, map(clean_name, path.split(step))))
    if len(labels) > MOST_LEVELS:
        raise TooLargeError(f"A path can have {MOST_LEVELS} levels, and {path[:60]!r}… has {len(labels):,}.")
    return labels


def read_paths(path: str | os.PathLike[str], separator: str | None, encoding: str | None) -> list[Listed]:
    where = name_of(path)
    lines = decode(read_bytes(path, in_lines=True), where, encoding).text.splitlines()
    if not (concepts := listed_paths((line for line in lines if not line.lstrip().startswith("#")), separator)):
        raise InputError(f"{where} is empty. Give a path on each line, such as Garden > Tools.")
    return concepts


def listed_paths(given: Iterable[str], separator: str | None) -> list[Listed]:
    lines = [line.rstrip() for line in given if clean_name(line)]
    texts = [line.strip() for line in lines]
    coded = list(map(_CODED.fullmatch, texts))
    codes = [""] * len(lines)
    if 2 * sum(map(bool, coded)) > len(lines):
        codes = [(match[1] or match[3]) if match else "" for match in coded]
        texts = [(match[2] or match[4]) if match else text for match, text in zip(coded, texts, strict=True)]
    step = separator or _step_in(texts)
    tree, above = PathTree(), list[tuple[int, str]]()
    for line, text, code in zip(lines, texts, codes, strict=True):
        if step:
            labels = labels_in(text, step)
        else:
            indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
            label = clean_name(text[2:] if _BULLET.match(text) else text)
            above = [*(each for each in above if each[0] < indent), (indent, label)]
            labels = labels_in("\n".join(each for _, each in above), "\n")
        if labels and (concept := tree.add(labels)) and code:
            notations = concept.entry.words.setdefault("notations", {})
            notations[""] = tuple(dict.fromkeys([*notations.get("", ()), code]))
    return tree.by_codes()


def _step_in(texts: list[str]) -> str | None:
    """A slash may be part of a name, so any mark but `>` must be on most lines."""
    if any(" > " in text for text in texts):
        return ">"
    return next((step for step in (">", *_OTHER_STEPS) if 2 * sum(step in text for text in texts) >= len(texts)), None)
