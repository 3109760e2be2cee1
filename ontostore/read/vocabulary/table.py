"""A table with a row for each concept, which has either a column of parents or a column for each level."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ontostore.errors import InputError, not_found, option
from ontostore.model.concept_words import LISTED, MATCHES, UNTAGGED, Field, Words, all_texts, in_full, joined
from ontostore.model.publication import is_iri, well_formed_start
from ontostore.model.recipe import loosely
from ontostore.model.vocabulary import TOP_ID, Entry, Listed
from ontostore.read.cells import TextRows
from ontostore.read.sheet import LIST_MARK
from ontostore.read.vocabulary.paths import PathTree, labels_in
from ontostore.text.formatting import counted, listed
from ontostore.text.names import id_of, label_key, names_in

Row = Mapping[str, str]

_HEADINGS: dict[Field, tuple[str, ...]] = {
    "label": ("label", "preflabel", "preferred label", "name", "title", "term"),
    "definition": ("definition", "description"),
    "note": ("note", "scope note", "scopenote"),
    "synonyms": ("synonyms", "synonym", "altlabel", "alt labels"),
    "hidden_labels": ("hidden labels", "hiddenlabel"),
    "notations": ("notations", "notation", "code", "id", "unique id"),
    "related": ("related",),
    **{field: (loosely(field), field.replace("_", "")) for field in MATCHES},
}
_WITH_LANGUAGE = re.compile(r"(?:skos:)?(.+?)(?:(?:@| \(| )([a-z]{2}|(?<=@)[a-z0-9-]+)\)?)?")
_NO_PARENT = {"", "0", "-1", "-", "–", "null", "none", "nan", "n/a", "na", "root", "\\n"}
_OUR_ID = re.compile(r"[0-9a-f]{32}")
# What an export works out, and would work out again.
_DERIVED = ("size", "attributes", "certain", "possible", "parents", "stamp", "retired", "replaced by")


class ConceptTable:
    def __init__(self, table: TextRows, where: str) -> None:
        self._table, self._where, self.notes = table, where, list(table.notes)
        self.is_export = {"id", "parent ids", "stamp"} <= table.headings.keys()
        if not table.rows:
            raise InputError(f"{where} has no rows below its header. Give a table with a row for each concept.")

    def _column(self, name: str) -> str:
        if loosely(name) not in self._table.headings:
            raise not_found("column", name, self._table.headings.values())
        return loosely(name)

    def _fields(self, used: Sequence[str], label: str | None) -> dict[str, tuple[Field, str]]:
        """The field and the language of each column of words. Only the first column for each counts."""
        found: dict[tuple[Field, str], str] = {("label", ""): label} if label else {}
        for field, names in _HEADINGS.items():
            for name in names:
                for heading in self._table.headings:
                    match = _WITH_LANGUAGE.fullmatch(heading)
                    if match and name in (heading, match[1]) and heading not in (*used, *found.values()):
                        tag = "" if name == heading or field in UNTAGGED else well_formed_start(match[2] or "")
                        found.setdefault((field, tag), heading)
        return {heading: place for place, heading in found.items()}

    def _described(
        self, concept: Listed, row: Row, fields: Mapping[str, tuple[Field, str]], used: Sequence[str]
    ) -> None:
        """A concept may have several rows, as one for each of its parents."""
        words: Words = {}
        cells, iri = dict(concept.entry.cells), concept.entry.iri
        for heading, cell in ((heading, cell) for heading, cell in row.items() if cell and heading not in used):
            if heading in fields:
                field, tag = fields[heading]
                parts = re.split(
                    f"[|{LIST_MARK}]" if self.is_export or field != "synonyms" else f"[|;{LIST_MARK}]", cell
                )
                texts = in_full(field, filter(None, map(str.strip, parts))) if field in LISTED else (cell,)
                words.setdefault(field, {}).update({tag: texts} if texts else {})
            elif heading in ("iri", "uri") and is_iri(cell) and iri in ("", cell):
                iri = cell
            elif not (self.is_export and heading.startswith((*_DERIVED, "own "))):
                name = self._table.headings[heading].removeprefix("source " * self.is_export)
                cells[name] = " | ".join(dict.fromkeys([*filter(None, cells.get(name, "").split(" | ")), cell]))
        words = {field: texts for field, texts in words.items() if texts}
        concept.entry = replace(concept.entry, iri=iri, words=joined(concept.entry.words, words), cells=cells)

    def by_levels(self, names: Sequence[str], id: str | None) -> list[Listed]:
        """Blank cells at the start of a row stand for those above them, as in an outline."""
        levels, tree = list(map(self._column, names)), PathTree()
        fields = self._fields(levels, None)
        fields = {heading: place for heading, place in fields.items() if place != ("label", "")}
        fields |= {self._column(id): ("notations", "")} if id else {}
        above = [""] * len(levels)
        for number, row in enumerate(self._table.rows):
            cells = [row[level] for level in levels]
            if (first := next((at for at, cell in enumerate(cells) if cell), None)) is None:
                raise InputError(
                    f"{self._where}, {self._table.place(number)}: no level has a name. Give one, or delete the row."
                )
            above = above[:first] + cells[first:]
            self._described(tree.add(labels_in(" > ".join(above), " > ") or [cells[first]]), row, fields, levels)
        return self._with_related(tree.by_codes())

    def by_parents(self, parent: str, id: str | None, label: str | None) -> list[Listed]:
        parent, rows = self._column(parent), self._table.rows
        key = self._column(id) if id else "id" if self.is_export else self._key_for(parent)
        fields = self._fields([parent, *[key] * self.is_export], label and self._column(label))
        if not (labelling := [heading for heading, (field, _) in fields.items() if field == "label"]):
            fields[(labelling := [self._label_for(key, parent)])[0]] = ("label", "")
        if (is_code := key not in labelling) and not self.is_export:
            fields[key] = ("notations", "")
        concepts: dict[str, Listed] = {}
        labels: dict[str, str] = {}
        of_rows, shared = [], []
        for number, row in enumerate(rows):
            if not (name := row[key] or (self.is_export and row.get("label"))):
                place = f"{self._where}, {self._table.place(number)}"
                raise InputError(
                    f"{place}: the column {self._table.headings[key]!r} is empty. Every concept needs a value there."
                )
            has_iri, own = is_iri(name) and "//" in name, label_key(row[labelling[0]])
            if own and labels.setdefault(name, own) != own:
                shared.append(name)
                name = f"{name} {own}"
            concept = concepts.setdefault(name, Listed(self._id_for(name, is_code), name, Entry()))
            concept.entry = replace(concept.entry, iri=name) if has_iri and name == row[key] else concept.entry
            self._described(concept, row, fields, [parent, *[key] * (has_iri or self.is_export)])
            concept.is_deprecated = self.is_export and row.get("retired", "").casefold() == "yes"
            of_rows.append(concept)
        if shared:
            self.notes.append(
                f"Kept apart the concepts that differ in label and share a code: {listed(sorted(set(shared)))}."
            )
        self._link(
            concepts, of_rows, parent, self._finder(concepts) | dict.fromkeys(map(label_key, shared), ""), is_code
        )
        return self._with_related([each for each in concepts.values() if each.id != TOP_ID])

    def _link(
        self, concepts: dict[str, Listed], of_rows: list[Listed], parent: str, find: dict[str, str], is_code: bool
    ) -> None:
        unlisted, own_parents = [], []
        for number, (row, concept) in enumerate(zip(self._table.rows, of_rows, strict=True)):
            concept.successor = find.get(label_key(row.get("replaced by", ""))) if concept.is_deprecated else None
            for name in names_in(row[parent].replace(LIST_MARK, "|"), lambda name: label_key(name) in find):
                if label_key(name) not in find and name.casefold() not in _NO_PARENT:
                    concepts[name] = Listed(self._id_for(name, is_code), name, Entry(words={"label": {"": (name,)}}))
                    find[label_key(name)] = concepts[name].id
                    unlisted.append(name)
                if not (above := find.get(label_key(name), TOP_ID)):
                    raise InputError(
                        f"{self._where}, {self._table.place(number)}: the parent {name!r} could be several concepts. "
                        "Give each a code of its own, and name the parent by that."
                    )
                above = concepts[name].id if name in concepts else above  # Two codes may differ only in case.
                own_parents += [concept.name] * (above == concept.id)
                concept.parents += [above] if above not in (*concept.parents, concept.id, TOP_ID) else []
        if unlisted:
            self.notes.append(
                f"Made {counted(len(unlisted), 'concept')} for parents without a row: {listed(unlisted, 5)}."
            )
        if own_parents:
            self.notes.append(f"Took a concept that is its own parent to have none: {listed(own_parents, 5)}.")

    def _id_for(self, name: str, is_code: bool) -> str:
        return name if _OUR_ID.fullmatch(name) else id_of(f"{'code' if is_code else 'name'} {name}")

    def _finder(self, concepts: Mapping[str, Listed]) -> dict[str, str]:
        """Ids by the `label_key` of what a cell may call a concept. A label that several have gives an empty one."""
        ids: dict[str, str] = {}
        for each in concepts.values():
            for key in set(map(label_key, [*all_texts(each.entry.words, "label"), each.entry.iri])) - {""}:
                ids[key] = "" if key in ids else each.id
        return ids | {label_key(name): each.id for name, each in concepts.items()}

    def _with_related(self, concepts: list[Listed]) -> list[Listed]:
        if any("related" in each.entry.words for each in concepts):
            find = self._finder({name: each for each in concepts for name in (each.name, each.id)})
            for words in (each.entry.words for each in concepts if "related" in each.entry.words):
                words["related"] = {"": tuple(find.get(label_key(name)) or name for name in words["related"][""])}
        return concepts

    def _values(self, heading: str) -> set[str]:
        return {label_key(row[heading]) for row in self._table.rows} - {""}

    def _key_for(self, parent: str) -> str:
        """The column that has most of the parents."""
        parents = {part.strip() for cell in self._values(parent) for part in (cell, *re.split("[|;,]", cell))}
        others = [heading for heading in self._table.headings if heading != parent]
        counts = {heading: (len(parents & (own := self._values(heading))), len(own)) for heading in others}
        if not others or (parents - _NO_PARENT and not max(counts.values())[0] and len(parents) > 3):
            raise InputError(
                f"{self._where}: no other column has the values of {self._table.headings[parent]!r}. "
                f"Name the one that identifies the concepts with {option('id')}."
            )
        return max(others, key=counts.__getitem__)

    def _label_for(self, key: str, parent: str) -> str:
        """The first column of words that mostly differ, which may be the key itself."""

        def candidates() -> Iterator[str]:
            for heading in (each for each in self._table.headings if each != parent):
                values = self._values(heading)
                worded = sum(
                    len(re.findall(r"[^\W\d_]", each)) > max(1, len(each) / 2) and "://" not in each for each in values
                )
                if 2 * worded > len(self._table.rows):
                    yield heading

        return next(candidates(), key)
