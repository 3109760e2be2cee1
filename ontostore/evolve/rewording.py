"""A curator's request to set, add or remove words, as the steps of a plan."""

from collections.abc import Iterable, Mapping
from functools import partial

from ontostore.errors import ConflictError, NotFoundError, not_found, option
from ontostore.evolve.plan import Plan
from ontostore.model.concept_words import LISTED, UNTAGGED, Field, Words, in_full, tags_for
from ontostore.text.names import clean_name

Texts = str | Iterable[str]
_Place = tuple[Field, str, str]  # with the language and the text


def cleaned(texts: Texts) -> list[str]:
    return list(map(clean_name, [texts] if isinstance(texts, str) else texts))


def reword(
    plan: Plan,
    concept: int,
    lang: str | None,
    single: Mapping[Field, str | None],
    listed: Mapping[Field, Texts],
    removed: Texts = (),
    replaces: Mapping[str, str] | None = None,
) -> None:
    id = plan.id_of(concept)

    def tag_of(field: Field) -> str:
        return "" if field in UNTAGGED else lang or plan.curated.usual_tag(id, field)

    for field, text in single.items():
        if text is not None:
            tag = tag_of(field)
            plan.reword(concept, field, tag, partial(_replacing, field, tag.lower(), text, (replaces or {}).get(field)))
    going = [place for text in cleaned(removed) for place in _places_of(text, plan, id, (lang or "").lower())]
    added = {(field, tag_of(field).lower()): cleaned(new) for field, new in listed.items() if new}
    for other in added.pop(("related", ""), ()):
        plan.relate(concept, other)
    for other in (text for field, _, text in going if field == "related"):
        plan.relate(concept, other, remove=True)
    for field, language in dict.fromkeys([*added, *(place[:2] for place in going if place[0] != "related")]):

        def texts(words: Words, field: Field = field, tag: str = language) -> list[str]:
            kept = [text for text in words.get(field, {}).get(tag, ()) if (field, tag, text) not in going]
            return kept + added.get((field, tag), [])

        plan.reword(concept, field, language, texts)


def _replacing(field: Field, tag: str, text: str, seen: str | None, words: Words) -> str:
    now = "".join(words.get(field, {}).get(tag, ()))
    if seen is not None and now not in (clean_name(seen), clean_name(text)):
        change = f"changed the {field} to {now!r}" if now else f"taken the {field} away"
        raise ConflictError(f"Someone has {change} since you read it. Your edit was not saved.")
    return text


def _places_of(text: str, plan: Plan, id: str, lang: str) -> list[_Place]:
    """Where a text is that is to go. No language need be given for a synonym that is in only one."""
    curated, words = plan.curated, plan.curated.words.get(id, {})
    present = [(field, tag, each) for field in LISTED for tag, texts in words.get(field, {}).items() for each in texts]
    related = [curated.model.ids[each] for each in curated.named(text)] if "related" in words else []
    found = [(field, tag, each) for field, tag, each in present if each in (text, *in_full(field, [text]), *related)]
    if not found:
        raise not_found("synonym or match", text, [curated.readable(field, [each])[0] for field, _, each in present])
    tags = list(dict.fromkeys(tag for field, tag, _ in found if field not in UNTAGGED))
    fitting = tags if len(tags) == 1 and not lang else [lang, *(() if tags_for(lang)[0] else tags_for(lang))]
    chosen = next((tag for tag in fitting if tag in tags), None)
    if places := [(field, tag, each) for field, tag, each in found if field in UNTAGGED or tag == chosen]:
        return places
    languages = " and ".join(tag or "no language" for tag in tags)
    raise NotFoundError(f"The synonym {text!r} is only in {languages}. Say which you mean with {option('lang')}.")
