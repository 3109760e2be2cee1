"""A curator's words, written into an imported file in that file's own way."""

from collections.abc import Callable, Sequence

from ontostore.export.kept.statements import Statements
from ontostore.model.concept_words import IRI_FIELDS, SINGLE, UNTAGGED, Field, Words, edits_between
from ontostore.model.rdf_words import LITERAL_FORM, PREDICATES, TYPE, XL, Said, said_of
from ontostore.model.triples import literal, literal_parts
from ontostore.text.names import clean_name, id_of


def reword(
    file: Statements, subject: str, old: Words, new: Words, iri_of: Callable[[str], Sequence[str]], form: str
) -> None:
    for _, field, lang, texts in edits_between("", old, new):
        was = old.get(field, {}).get(lang, ())
        if field == "related":
            was, texts = (tuple(str(iri) for text in each for iri in iri_of(text)) for each in (was, texts))
        said = [each for each in said_of(subject, file.about) if each.field == field]
        going = [each for each in said if each.lang == lang and each.text in was and each.text not in texts]
        for each in going:
            _rewrite(file, subject, each, texts[0] if field in SINGLE and texts else None)
        for text in () if going and field in SINGLE else (text for text in texts if text not in was):
            _write(
                file,
                subject,
                _predicate_for(file, field, said, form),
                f"<{text}" if field in IRI_FIELDS else literal(text, lang),
            )


def tag_words(file: Statements, subject: str, language: str) -> None:
    """Give a language to the words that have none, unless the concept would then have two labels in it."""
    said = list(said_of(subject, file.about))
    taken = {each.statement[0] for each in said if each.field == "label" and each.lang == language.lower()}
    for each in said:
        if not (each.lang or each.field in UNTAGGED or each.statement[0] in taken):
            _rewrite(file, subject, each, each.text, language)


def _rewrite(file: Statements, subject: str, said: Said, text: str | None, language: str = "") -> None:
    """With the language and the datatype that it had, or as it was but in a `language`.

    In SKOS-XL the text is in a node of its own.
    """
    if text is None:
        file.replace(subject, said.statement, None)
        return
    value = said.statement[1]
    owner, statements = (subject, [said.statement]) if value[0] == '"' else (value, list(file.about(value)))
    for statement in statements:
        if owner == subject or statement[0] == LITERAL_FORM:
            was, lang, datatype = literal_parts(statement[1])
            if clean_name(was) == said.text and lang.lower() == said.lang:
                file.replace(owner, statement, literal(was, language) if language else literal(text, lang, datatype))


def _predicate_for(file: Statements, field: Field, said: list[Said], form: str) -> str:
    """As for the concept's other languages, or else as for other concepts."""
    if said:
        return min(said).statement[0]
    if field == "label" and form == "owl":
        return file.usual(PREDICATES[field][::-1])
    return file.usual(
        PREDICATES[field][: 2 if field == "label" else 1 if (field, form) == ("definition", "skos") else None]
    )


def _write(file: Statements, subject: str, predicate: str, value: str) -> None:
    if predicate.startswith(XL):
        file.add(node := f"_{id_of(subject + predicate + value)}", TYPE, f"{XL}Label")
        file.add(node, LITERAL_FORM, value)
        value = node
    file.add(subject, predicate, value)
