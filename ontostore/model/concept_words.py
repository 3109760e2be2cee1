"""What a curator says about a concept: its name, definition, note and synonyms, and its matches elsewhere."""

from collections.abc import Container, Iterable
from typing import Literal, NamedTuple

from ontostore.errors import InputError
from ontostore.model.matches import check_match, expanded
from ontostore.model.publication import check_language
from ontostore.text.names import clean_name

Field = Literal[
    "label",
    "definition",
    "note",
    "synonyms",
    "exact_match",
    "close_match",
    "broad_match",
    "narrow_match",
    "related_match",
    "hidden_labels",
    "notations",
    "related",
]

# For each field and language tag, the texts. The tag "" stands for no language.
Words = dict[Field, dict[str, tuple[str, ...]]]

MATCHES: tuple[Field, ...] = ("exact_match", "close_match", "broad_match", "narrow_match", "related_match")
IRI_FIELDS: tuple[Field, ...] = (*MATCHES, "related")  # A related concept of the same ontology goes by its id.
UNTAGGED: tuple[Field, ...] = (*IRI_FIELDS, "notations")  # which have no language
LISTED: tuple[Field, ...] = ("synonyms", *MATCHES, "hidden_labels", "notations", "related")
SINGLE: tuple[Field, ...] = ("label", "definition", "note")  # one text for each language

_LONGEST = {"definition": 10_000, "note": 10_000, **{str(field): 2_000 for field in IRI_FIELDS}}
_LONGEST_NAME = 500


class Edit(NamedTuple):
    """New texts for one field of a concept in one language. None take the field away."""

    concept: str
    field: Field
    lang: str
    texts: tuple[str, ...]


def in_full(field: Field, texts: Iterable[str]) -> tuple[str, ...]:
    """Each text once, with the prefix of a match written out."""
    return tuple(dict.fromkeys(map(expanded, texts) if field in MATCHES else texts))


def checked_edit(
    concept: str, field: Field, lang: str | None, given: str | Iterable[str], stored: Container[str] = ()
) -> Edit:
    """Texts that are `stored` already pass, so that an old fault does not stand in the way of an edit beside it."""
    texts = in_full(field, filter(None, map(clean_name, [given] if isinstance(given, str) else given)))
    for text in (each for each in texts if each not in stored):
        if len(text) > (longest := _LONGEST.get(field, _LONGEST_NAME)):
            raise InputError(f"A concept's {field} can have {longest:,} characters, and this has {len(text):,}.")
        if field in MATCHES:
            check_match(text)
    if lang:
        check_language(lang)
    return Edit(concept, field, "" if field in UNTAGGED else (lang or "").lower(), texts)


def tags_for(language: str) -> tuple[str, str]:
    """The tags whose texts count as being in a language, the preferred one first. Answers are in English."""
    return ("", "en") if language.lower() in ("", "en") else (language.lower(), "")


def preferred(words: Words, field: Field, language: str = "en") -> str | None:
    texts = words.get(field, {})
    return next((texts[tag][0] for tag in tags_for(language) if tag in texts), None)


def shown(words: Words, field: Field, language: str = "en", *, or_any: bool = False) -> str | None:
    """The text in a language or, failing that, perhaps one in English or in any other."""
    text = preferred(words, field, language)
    return text or preferred(words, field) or next(iter(all_texts(words, field)), None) if or_any else text


def name_of(words: Words) -> str | None:
    return shown(words, "label", or_any=True)


def all_texts(words: Words, field: Field) -> list[str]:
    return list(dict.fromkeys(text for texts in words.get(field, {}).values() for text in texts))


def joined(older: Words, newer: Words) -> Words:
    """The words of two concepts that have become one.

    The older label wins, and the other becomes a synonym. A second definition or note is added to the note.
    """
    words: Words = {field: dict(texts) for field, texts in older.items()}
    for field, by_language in newer.items():
        for lang, texts in by_language.items():
            if field not in SINGLE or lang not in words.get(field, {}):
                _extend(words, field, lang, texts)
            elif field == "label" and texts != words[field][lang]:
                _extend(words, "synonyms", lang, texts)
            elif not any(texts[0] in kept for key in SINGLE for kept in words.get(key, {}).get(lang, ())):
                notes = words.setdefault("note", {})
                notes[lang] = (" ".join(notes.get(lang, ()) + texts),)
    return words


def _extend(words: Words, field: Field, lang: str, texts: tuple[str, ...]) -> None:
    own = words.setdefault(field, {})
    own[lang] = tuple(dict.fromkeys(own.get(lang, ()) + texts))


def edits_between(concept: str, old: Words, new: Words) -> list[Edit]:
    places = dict.fromkeys((field, lang) for words in (new, old) for field in words for lang in words[field])
    return [
        Edit(concept, field, lang, texts)
        for field, lang in places
        if (texts := new.get(field, {}).get(lang, ())) != old.get(field, {}).get(lang, ())
    ]


def edited(words: Words, edit: Edit) -> Words:
    texts = {lang: own for lang, own in (words.get(edit.field, {}) | {edit.lang: edit.texts}).items() if own}
    return {field: own for field, own in (words | {edit.field: texts}).items() if own}


def overlaid(given: Words, own: Words, erased: Container[tuple[Field, str]] = ()) -> Words:
    """A source's words, with a curator's in their place wherever those have the same field and language."""
    kept = {
        field: {lang: texts for lang, texts in by_language.items() if (field, lang) not in erased}
        for field, by_language in given.items()
    }
    return {field: texts for field in kept | own if (texts := kept.get(field, {}) | own.get(field, {}))}
