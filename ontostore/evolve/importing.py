"""The changes that a curator has made in an exported spreadsheet."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from ontostore.conditions.rules import Rule, implies
from ontostore.errors import InputError, NotFoundError, option
from ontostore.evolve.plan import Plan
from ontostore.hierarchy.capabilities import Editable
from ontostore.hierarchy.concept_sheet import (
    FIELDS,
    ORIGINAL,
    SEPARATOR,
    STAMP,
    TRANSLATED,
    checksum,
    editable_cells,
    is_translation,
    read_stamp,
    tags_of,
    word_cell,
)
from ontostore.model.concept_words import LISTED, Field, Words, all_texts, preferred
from ontostore.model.publication import check_language

Row = Mapping[str, str]

_YES, _NO = {"yes", "y", "x", "true", "1", "retired"}, {"", "no", "n", "false", "0"}
_PARENTS = ("parents", "parent ids")
HEADINGS = {"id", "rule", "retired", "replaced by", STAMP, *FIELDS}
_FOR_INFORMATION = ("size", "attributes", "certain", "possible", *_PARENTS, "own ", "iri", "source ", ORIGINAL)


def plan_import(plan: Plan, rows: Sequence[Row], place_of: Callable[[int], str], lang: str | None) -> list[str]:
    """Add each row's changes to the plan. Returns what was passed over."""
    rows, lang = _in_one_language(rows, lang)
    columns, model = list(rows[0]) if rows else [], plan.curated.model
    if rows and "id" not in columns:
        raise InputError("The file has no column 'id'. Start from `ontostore export NAME --as csv`.")
    stamps = [read_stamp(row.get(STAMP, "")) for row in rows]
    usual = lang or next((stamp[0] for stamp in stamps if stamp), plan.curated.language or "en")
    first_rows: dict[int, int] = {}
    moved = []
    for number, (row, stamp) in enumerate(zip(rows, stamps, strict=True)):
        with plan.at(partial(place_of, number)):
            if not row["id"]:
                _add(plan, row, usual)
                continue
            if row.get(STAMP) and not stamp:
                raise InputError(f"Its `{STAMP}` has been changed. Export again, and copy your edits over.")
            language, exported = stamp or (usual, None)
            if (concept := _concept_of(plan, row, exported)) is None:
                continue
            if (first := first_rows.setdefault(concept, number)) != number:
                other = place_of(first) if plan.has_room_for_errors else "another row"
                raise InputError(f"It has the same id as {other}. For a new concept, leave the id empty.")
            _change(plan, concept, row, language, exported, lang)
            if isinstance(model, Editable):
                _move(plan, concept, row, exported)
            elif exported and "parents" in row and checksum(row["parents"]) != exported["parents"]:
                moved.append(number)
    unknown = [repr(name) for name in columns if name not in HEADINGS and not name.startswith(_FOR_INFORMATION)]
    notes = [f"Passed over the column {', '.join(unknown)}, which an export does not have."] if unknown else []
    if moved:
        notes.append(f"Passed over edited parents, first at {place_of(moved[0])}. The order follows from the rows.")
    return notes


def _in_one_language(rows: Sequence[Row], lang: str | None) -> tuple[Sequence[Row], str | None]:
    """The rows under plain headings, and the language of their words if the headings or the user give one."""
    parts = {heading: heading.partition("@") for heading in (rows[0] if rows else ())}
    tags = {heading: tag for heading, (column, _, tag) in parts.items() if column in TRANSLATED}
    if (heading := next((each for each, tag in tags.items() if tag), None)) is None:
        return rows, lang
    check_language(tag := tags[heading])
    if other := next((each for each in tags if tags[each] != tag), None):
        raise InputError(f"The columns `{heading}` and `{other}` differ in language. Import one language at a time.")
    if lang and lang.lower() != tag:
        raise InputError(f"The column `{heading}` is not in {lang}. Leave {option('lang')} out, or export in {lang}.")
    plain = {each: parts[each][0] for each in tags}
    return [{plain.get(name, name): cell for name, cell in row.items()} for row in rows], tag


def _is_retired(row: Row) -> bool:
    if (answer := row.get("retired", "").casefold()) not in _YES | _NO:
        raise InputError(f"`retired` is yes or empty, not {row['retired']!r}.")
    if row.get("replaced by") and answer not in _YES:
        raise InputError("It is replaced by another concept, but not retired. Write yes under `retired`.")
    return answer in _YES


def _concept_of(plan: Plan, row: Row, exported: Mapping[str, str] | None) -> int | None:
    """None for one that is gone, and for one that the row brings back. It must ask for no other change to that."""
    curated, id = plan.curated, row["id"].lower()
    was_retired = bool(exported and exported.get("retired"))
    if len(found := curated.starting_with(id)) == 1:
        return None if was_retired else found[0]
    if id not in curated.gone and not exported:
        raise NotFoundError(f"There is no concept with the id {row['id']!r}. For a new concept, leave the id empty.")
    if (
        id in curated.retired
        and "retired" in row
        and (was_retired or row["retired"])
        and row["retired"].casefold() in _NO
    ):
        plan.bring_back(curated.retired[id])
        return None
    unedited = exported and all(
        checksum(row[name]) == exported.get(name, "") for name in ("rule", *FIELDS) if name in row
    )
    if (_is_retired(row) and id in curated.gone) or (unedited and not _is_retired(row)):
        return None
    raise InputError(f"It edits the concept {row['id'][:8]}, which {curated.reference} does not have. Export again.")


def _names(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, cell.split("|"))))


def _add(plan: Plan, row: Row, language: str) -> None:
    if _is_retired(row) or not row.get("label"):
        raise InputError("A row without an id is a new concept. It needs a label, and cannot be retired.")
    curated, model = plan.curated, plan.curated.model
    rule = plan.parsed(row["rule"]) if row.get("rule") else None
    parents = _names(row.get("parents") or row.get("parent ids", ""))
    above = {each for name in parents for each in curated.named(name) or curated.starting_with(name)} or {0}
    # The same file may be imported twice.
    same = [
        each
        for each in curated.labelled(row["label"])
        if plan.shape.rule_of(each) == rule and (rule or above.intersection(model.parents[each].tolist()))
    ]
    if same:
        words = curated.words.get(model.id_at(same[0]), {})
        for column, field in FIELDS.items():
            if field != "label" and checksum(row.get(column, "")) not in (
                "",
                checksum(word_cell(words, field, language, curated)),
            ):
                raise InputError(f"The concept {row['label']!r} is there already, with another {column}. Export again.")
        return
    if rule and plan.shape.was_retired(rule):
        raise InputError("A concept with this rule has been retired. To bring it back, use `curate retire --undo`.")
    concept = plan.add(row["label"], row.get("rule", ""), lang=tags_of("label", language, plan.curated)[0])
    # A row that was copied from a rule's sibling names a parent that its own rule implies.
    if stated := [name for name in parents if not (rule and _is_implied(plan, rule, name))]:
        plan.move(concept, stated)
    for column, field in FIELDS.items():
        if field != "label" and row.get(column):
            _reword(plan, concept, field, language, row[column], None)


def _is_implied(plan: Plan, rule: Rule, parent: str) -> bool:
    return any(
        (own := plan.shape.rule_of(each)) is not None and implies(rule, own) for each in plan.curated.named(parent)
    )


def _move(plan: Plan, concept: int, row: Row, exported: Mapping[str, str] | None) -> None:
    """By whichever of the two cells was edited. A label that it has as a parent already stands for that one."""
    curated, model = plan.curated, plan.curated.model
    edited = [
        name
        for name in _PARENTS
        if name in row and not (exported and exported.get(name) in (None, checksum(row[name])))
    ]
    if not edited:
        return
    numbers = sorted(model.parents[concept].tolist(), key=model.ids.__getitem__)
    ids, labels = curated.names_at(np.array(numbers, np.int64))
    known = dict(zip([*ids, *labels], numbers * 2, strict=True))
    for cell in (row[name] for name in edited):
        parents = [known.get(name, name) for name in ([cell] if cell in known else _names(cell))]
        named = {each if isinstance(each, int) else next(iter(curated.named(each)), -1) for each in parents}
        if (named or {0}) != set(numbers or [0]):
            if exported and exported.get("parent ids") not in (None, checksum(SEPARATOR.join(ids))):
                raise InputError(
                    "Its parents have been changed in the store since this export. Export again to move it."
                )
            plan.move(concept, parents)
            return


def _change(
    plan: Plan, concept: int, row: Row, language: str, exported: Mapping[str, str] | None, lang: str | None
) -> None:
    """A cell that is as it was exported says nothing. One that has changed both here and in the store is an error."""
    curated, model = plan.curated, plan.curated.model
    label, words = model.labels[concept], curated.words.get(model.ids[concept], {})
    now = editable_cells(curated, concept, label, language)

    def is_later_work(column: str) -> bool:
        """A generated label or definition may have changed too, but that is nobody's work."""
        field = FIELDS.get(column)
        is_work = field is None or field in LISTED or word_cell(words, field, language, curated)
        return bool(exported and is_work and checksum(now[column]) != exported.get(column, ""))

    changed = set()
    for column in (name for name in ("rule", *FIELDS) if name in row):
        cell, field = row[column], FIELDS.get(column)
        if checksum(cell) in (checksum(now[column]), exported and exported.get(column)):
            continue
        if field is None and plan.parsed(cell) == plan.shape.rule_of(concept):
            continue
        if field == "notations" and _is_same_number(cell, now[column]):
            continue
        if is_later_work(column):
            raise InputError(
                f"Its {column} has been changed in the store since this export, to {now[column]!r}. "
                "Export again, and repeat your edit there."
            )
        changed.add(column)
        if field:
            _reword(plan, concept, field, lang or language, cell, words)
        else:
            plan.change_rule(concept, cell)
    if is_renamed := "label" in changed and not is_translation(lang or language, plan.curated):
        plan.new_labels[row["label"]] = concept
    if (
        "rule" in changed
        and not is_renamed
        and "label" not in model.given_words.get(model.ids[concept], {})
        and not preferred(words, "label")
    ):
        # A new rule brings a new generated label, for which the file has not asked.
        plan.reword(
            concept, "label", model.language, lambda words: preferred(words, "label", plan.curated.language) or label
        )
    if _is_retired(row):
        if exported and (late := [name for name in ("rule", *FIELDS) if name in exported and is_later_work(name)]):
            raise InputError(
                f"Its {late[0]} has been changed in the store since this export. Export again to retire it."
            )
        plan.retire(concept, row.get("replaced by"))


def _is_same_number(cell: str, stored: str) -> bool:
    """A spreadsheet saves the code 007 as 7, and 1.10 as 1.1."""
    with suppress(ValueError):
        return len(cell) < len(stored) and float(cell.replace(",", ".")) == float(stored)
    return False


def _reword(plan: Plan, concept: int, field: Field, language: str, cell: str, seen: Words | None) -> None:
    curated = plan.curated
    if field == "related":
        ids = all_texts(seen or {}, field)
        had, names = dict(zip(curated.readable(field, ids), ids, strict=True)), _names(cell)
        for name in had.keys() ^ names:
            plan.relate(concept, had.get(name, name), remove=name in had)
        return

    def texts(words: Words) -> str | list[str]:
        if seen is not None and word_cell(words, field, language, curated) != word_cell(seen, field, language, curated):
            raise InputError(f"Someone changed a {field} of the same concept just now. Nothing was changed.")
        has_bars = any("|" in text for text in all_texts(words, field))
        return cell.split(SEPARATOR if has_bars else "|") if field in LISTED else cell

    tags, present = tags_of(field, language, curated), (seen or {}).get(field, {})
    # An imported text keeps the language that it has, or that it lacks.
    first = next((tag for tag in tags if tag in present and curated.model.given_words), tags[0])
    plan.reword(concept, field, first, texts)
    for tag in tags:  # The cell showed these too.
        if tag != first and tag in present and (field in LISTED or first not in present or not cell):
            plan.reword(concept, field, tag, lambda _: "")
