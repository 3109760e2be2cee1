"""The changes that a curator has made in an exported spreadsheet."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ontostore.errors import InputError, NotFoundError, option
from ontostore.evolve.plan import Plan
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
HEADINGS = {"id", "rule", "retired", "replaced by", STAMP, *FIELDS}
_FOR_INFORMATION = ("size", "attributes", "certain", "possible", "parents", "parent ids", "own ", ORIGINAL)


def plan_import(plan: Plan, rows: Sequence[Row], place_of: Callable[[int], str], lang: str | None) -> list[str]:
    """Add each row's changes to the plan. Returns what was passed over."""
    rows, lang = _in_one_language(rows, lang)
    columns = list(rows[0]) if rows else []
    if rows and "id" not in columns:
        raise InputError("The file has no column `id`. Start from `ontostore export NAME --as csv`.")
    stamps = [read_stamp(row.get(STAMP, "")) for row in rows]
    usual = lang or next((stamp[0] for stamp in stamps if stamp), "en")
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
            moved += (
                [number] if exported and "parents" in row and checksum(row["parents"]) != exported["parents"] else []
            )
    unknown = [repr(name) for name in columns if name not in HEADINGS and not name.startswith(_FOR_INFORMATION)]
    notes = [f"Passed over the column {', '.join(unknown)}, which an export does not have."] if unknown else []
    if moved:
        notes.append(f"Passed over edited parents, first at {place_of(moved[0])}. The order follows from the rules.")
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
    """None for one that has gone since the export, unless the row asks for a change to it."""
    curated = plan.curated
    if len(found := curated.starting_with(row["id"].lower())) == 1:
        return found[0]
    if row["id"] not in curated.curation.gone and not exported:
        raise NotFoundError(f"There is no concept with the id {row['id']!r}. For a new concept, leave the id empty.")
    unedited = exported and all(checksum(row[name]) == exported[name] for name in ("rule", *FIELDS) if name in row)
    if (_is_retired(row) and row["id"] in curated.curation.gone) or (unedited and not _is_retired(row)):
        return None
    raise InputError(f"It edits the concept {row['id'][:8]}, which {curated.reference} does not have. Export again.")


def _add(plan: Plan, row: Row, language: str) -> None:
    if _is_retired(row) or not row.get("rule") or not row.get("label"):
        raise InputError("A row without an id is a new concept. It needs a label and a rule, and cannot be retired.")
    curated, rule = plan.curated, plan.shape.parsed(row["rule"])
    # The same file may be imported twice.
    same = [each for each in curated.labelled(row["label"]) if plan.shape.rules[each] == rule]
    if same:
        words = curated.curation.words.get(curated.model.id_at(same[0]), {})
        for column, field in FIELDS.items():
            if (
                checksum(row.get(column, "")) not in ("", checksum(word_cell(words, field, language)))
                and field != "label"
            ):
                raise InputError(f"The concept {row['label']!r} is there already, with another {column}. Export again.")
        return
    if plan.shape.was_retired(rule):
        raise InputError("A concept with this rule has been retired. To bring it back, use `curate add`.")
    concept = plan.add(row["label"], row["rule"], lang=tags_of("label", language)[0])
    for column, field in FIELDS.items():
        if field != "label" and row.get(column):
            _reword(plan, concept, field, language, row[column], None)


def _change(
    plan: Plan, concept: int, row: Row, language: str, exported: Mapping[str, str] | None, lang: str | None
) -> None:
    """A cell that is as it was exported says nothing. One that has changed both here and in the store is an error."""
    model = plan.curated.model
    id, label = model.ids[concept], model.labels[concept]
    words = plan.curated.curation.words.get(id, {})
    now = editable_cells(model, concept, label, words, language)

    def is_later_work(column: str) -> bool:
        """A generated label or definition may have changed too, but that is nobody's work."""
        field = FIELDS.get(column)
        is_work = field is None or field in LISTED or word_cell(words, field, language)
        return bool(exported and is_work and checksum(now[column]) != exported[column])

    changed = set()
    for column in (name for name in ("rule", *FIELDS) if name in row):
        cell, field = row[column], FIELDS.get(column)
        if checksum(cell) in (checksum(now[column]), exported and exported[column]):
            continue
        if field is None and plan.shape.parsed(cell) == plan.shape.rules[concept]:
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
    is_renamed = "label" in changed and not is_translation(lang or language)
    if "rule" in changed and not is_renamed and not preferred(words, "label"):
        # A new rule brings a new generated label, for which the file has not asked.
        plan.reword(concept, "label", "", lambda words: preferred(words, "label") or label)
    if _is_retired(row):
        if exported and (late := [name for name in ("rule", *FIELDS) if is_later_work(name)]):
            raise InputError(
                f"Its {late[0]} has been changed in the store since this export. Export again to retire it."
            )
        plan.retire(concept, row.get("replaced by"))


def _reword(plan: Plan, concept: int, field: Field, language: str, cell: str, seen: Words | None) -> None:
    def texts(words: Words) -> str | list[str]:
        if seen is not None and word_cell(words, field, language) != word_cell(seen, field, language):
            raise InputError(f"Someone changed a {field} of the same concept just now. Nothing was changed.")
        has_bars = any("|" in text for text in all_texts(words, field))
        return cell.split(SEPARATOR if has_bars else "|") if field in LISTED else cell

    first, *others = tags_of(field, language)
    plan.reword(concept, field, first, texts)
    for tag in others:  # The cell showed these too.
        if tag in (seen or {}).get(field, {}) and (field in LISTED or first not in (seen or {})[field] or not cell):
            plan.reword(concept, field, tag, lambda _: "")
