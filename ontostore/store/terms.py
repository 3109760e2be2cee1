"""The `Term` nodes: concepts as they outlive versions, with their current words. Both engines use these rows."""

from collections.abc import Mapping
from typing import Any

from ontostore.hierarchy.capabilities import Ruled
from ontostore.kinds import kind_named
from ontostore.model.concept_words import LISTED, SINGLE, all_texts, overlaid, preferred
from ontostore.model.curation import Curation
from ontostore.model.vocabulary import Entry
from ontostore.store.catalogue import Catalogue


def _current(catalogue: Catalogue) -> Curation:
    return Curation.at(catalogue.log, max(catalogue.published, default=0))


def has_lasting_ids(catalogue: Catalogue) -> bool:
    header = catalogue.slots[catalogue.published[-1]].header if catalogue.published else None
    return bool(header and kind_named(header.kind).hierarchy.lasting)


def ids_in_log(catalogue: Catalogue) -> set[str]:
    curation = _current(catalogue)
    gone = curation.gone if has_lasting_ids(catalogue) else {}
    return {*curation.words, *curation.erased, *gone, *filter(None, (each.successor for each in gone.values()))}


def reworded(before: Catalogue, after: Catalogue) -> set[str]:
    """The concepts whose terms differ between two logs for the same latest version."""
    old, new = _current(before), _current(after)
    changed = {id for id in old.words | new.words if old.words.get(id) != new.words.get(id)}
    changed |= {id for id in old.erased | new.erased if old.erased.get(id) != new.erased.get(id)}
    is_same = old.gone == new.gone and old.scheme.get("lang") == new.scheme.get("lang")
    return changed if is_same else changed | ids_in_log(before) | ids_in_log(after)


def term_rows(
    catalogue: Catalogue, generated: Mapping[str, str], given: Mapping[str, Entry], ruled: Mapping[str, Ruled]
) -> dict[str, dict[str, Any]]:
    """By concept id, the properties of each term.

    `generated` has the labels of the latest version's concepts. If their ids do not last, it has only those with words.
    `given` has what an imported source says of them, and `ruled` their rules.
    """
    curation, rows = _current(catalogue), {}
    for id in dict.fromkeys([*generated, *curation.words, *(curation.gone if has_lasting_ids(catalogue) else ())]):
        own, gone, entry = curation.words.get(id, {}), curation.gone.get(id), given.get(id)
        erased = curation.erased.get(id, ())
        words = (overlaid(entry.words, own, erased) if own or erased else entry.words) if entry else own
        names, label = sorted(words.get("label", {}).items()), generated.get(id) or (gone and gone.label)
        # An imported concept is shown in the language of its source's label, whichever that is.
        sourced = entry.words.get("label", {}) if entry else {}
        language = next((tag for tag, texts in sourced.items() if texts[0] == label), "")
        language = language or curation.scheme.get("lang", "").lower()
        rule, definition = ruled.get(id, ("", ""))
        rows[id] = {
            "ontology": catalogue.name,
            "id": id,
            "iri": (entry.iri if entry else gone and gone.iri) or None,
            **{str(field): preferred(words, field, language) if field in words else None for field in SINGLE},
            **{str(field): all_texts(words, field) if field in words else [] for field in LISTED},
            "label": preferred(words, "label", language) or label,
            "definition": preferred(words, "definition", language) or definition or None,
            "rule": rule or None,
            "languages": [tag for tag, _ in names],
            "labels": [texts[0] for _, texts in names],
            "deprecated": id not in generated,
            "replaced_by": None if id in generated else curation.successor(id, generated),
        }
    return rows
