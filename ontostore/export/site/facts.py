"""What the page of one thing says of it, as rows under headings."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from ontostore.export.site.naming import Naming, Text
from ontostore.export.whole import IN_SCHEME, is_on_the_web
from ontostore.hierarchy.kept import unused_of
from ontostore.model.concept_words import MATCHES, Field
from ontostore.model.rdf_words import HAS_TOP, OWL, TYPE
from ontostore.model.triples import literal_parts

_MOST_OBJECTS = 500
_HEADINGS: dict[Field, str] = {field: field.replace("_", " ") for field in MATCHES}
_QUANTIFIERS = {f"{OWL}someValuesFrom": "", f"{OWL}hasValue": "", f"{OWL}allValuesFrom": " (only)"}


class Row(NamedTuple):
    heading: str
    values: list[list[Text]]  # each in pieces, some of which are links


class Translation(NamedTuple):
    lang: str
    label: str
    synonyms: tuple[str, ...]
    texts: tuple[str, ...]


def linked(naming: Naming, term: str, text: str = "") -> Text:
    """To its page here, or else to where it is on the web. No other kind of address is safe to follow."""
    if term in naming.content.folders:
        return naming.link(term)
    return Text(text or term[1:], elsewhere=term[1:] if is_on_the_web(term[1:]) else "")


def main_rows(naming: Naming, term: str) -> list[Row]:
    content, links = naming.content, naming.concepts
    words, number = content.words(term), content.numbers.get(term)

    def kin(lists: list[list[int]]) -> list[Text]:
        return (
            [] if number is None else [links[each] for each in naming.in_order(lists[number]) if each >= content.first]
        )

    def elsewhere(field: Field) -> list[Text]:
        return [linked(naming, f"<{iri}") for iri in words.get(field, {}).get("", ())]

    rows = {
        "also called": [Text(each, naming.language) for each in words.get("synonyms", {}).get(naming.language, ())],
        "note": naming.best(term, "note"),
        "broader": kin(content.broader),
        "narrower": kin(content.narrower),
        "related": sorted(elsewhere("related")),
        **{heading: elsewhere(field) for field, heading in _HEADINGS.items()},
        "notation": naming.best(term, "notations"),
    }
    if number is not None and (names := content.objects[number]):
        more = len(names) - _MOST_OBJECTS
        rows["objects"] = [
            *map(Text, names[:_MOST_OBJECTS]),
            *[Text(f"and {more:,} more in the downloads")] * (more > 0),
        ]
    return [Row(heading, [[each] for each in texts]) for heading, texts in rows.items() if texts]


def translations(naming: Naming, term: str) -> list[Translation]:
    """The names in each other language. Longer texts are on that language's own page, if there is one."""
    words = naming.content.words(term)
    labels, synonyms, *longer = (words.get(field, {}) for field in ("label", "synonyms", "definition", "note"))
    shown = {each.text for field in ("definition", "note") for each in naming.best(term, field)}
    found = []
    for tag in sorted({tag for texts in (labels, synonyms, *longer) for tag in texts} - {naming.language}):
        texts = [text for own in longer for text in own.get(tag, ()) if naming.counts_as_own(tag) and text not in shown]
        if tag in labels or tag in synonyms or texts:
            found.append(Translation(tag, ", ".join(labels.get(tag, ())), synonyms.get(tag, ()), tuple(texts)))
    return found


def further_rows(naming: Naming, term: str, left_out: Container[str] = ()) -> list[Row]:
    """All else that is said of it, but for what the page shows in other ways."""
    content = naming.content
    form = content.form if term in content.numbers else "skos"
    rows: dict[str, list[list[Text]]] = {}
    for predicate, value in unused_of(term, content.words(term), content.about, form):
        if predicate not in left_out and predicate != HAS_TOP and (predicate, value) != (IN_SCHEME, content.whole):
            heading, said = _restriction(naming, value) or (naming.reader.name(predicate), value)
            rows.setdefault(heading, []).append(list(_pieces(naming, said)))
    return [Row(*each) for each in sorted(rows.items(), key=lambda row: row[0].casefold())]


def _restriction(naming: Naming, term: str) -> tuple[str, str] | None:
    """A plain restriction of OWL reads best as its property and its value."""
    said = {key: value for key, value in naming.content.about(term) if key != TYPE} if term[0] == "_" else {}
    property = said.pop(f"{OWL}onProperty", "_")
    for key in said.keys() & _QUANTIFIERS.keys() if len(said) == 1 and property[0] == "<" else ():
        return naming.reader.name(property) + _QUANTIFIERS[key], said[key]
    return None


def _pieces(naming: Naming, term: str) -> Iterator[Text]:
    if term[0] == '"' and is_on_the_web(text := literal_parts(term)[0].strip()) and " " not in text:
        yield linked(naming, f"<{text}")
        return
    for text, iri in naming.reader.pieces(term):
        yield linked(naming, iri, text) if iri else Text(text)
