"""A curator's request to set, add or remove words, as the steps of a plan."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, cast, get_args

from ontostore.errors import ConflictError, InputError, NotFoundError, not_found, option
from ontostore.evolve.plan import Plan
from ontostore.model.concept_words import LISTED, SINGLE, UNTAGGED, Field, Words, all_texts, in_full, tags_for
from ontostore.text.names import clean_name

Texts = str | Iterable[str]
WordsGiven = Mapping[str, Mapping[str, Texts]]  # by field and language
Seen = Mapping[str, Any]  # for each field, its text or its texts by language, as the curator read them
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
    replaces: Seen | None = None,
) -> None:
    id = plan.id_of(concept)

    def tag_of(field: Field) -> str:
        return "" if field in UNTAGGED else lang or plan.curated.usual_tag(id, field)

    for field, text in single.items():
        if text is not None:
            tag = tag_of(field)
            plan.reword(concept, field, tag, partial(_replacing, field, tag.lower(), text, _seen(replaces, field, tag)))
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


def rewrite(plan: Plan, concept: int, words: WordsGiven, replaces: Seen | None = None) -> None:
    """Give each field its texts in each language. A list takes in what others have done to it since it was read."""
    for name, by_language in words.items():
        if name not in get_args(Field):
            raise not_found("field", name, get_args(Field))
        for lang, given in by_language.items():
            field, texts = cast(Field, name), list(filter(None, cleaned(given)))
            tag = "" if field in UNTAGGED else lang.strip().lower()
            seen = _seen(replaces, field, tag)
            if field == "related":
                had = all_texts(plan.curated.words.get(plan.id_of(concept), {}), field) if seen is None else seen
                for other in (each for each in (*had, *texts) if (each in had) != (each in texts)):
                    plan.relate(concept, other, remove=other in had)
            elif field not in SINGLE:
                plan.reword(concept, field, tag, partial(_merging, field, tag, texts, seen))
            elif len(texts) > 1:
                raise InputError(f"A concept has one {field} in each language, and this gives {len(texts)}.")
            else:
                plan.reword(concept, field, tag, partial(_replacing, field, tag, "".join(texts), seen))


def _seen(replaces: Seen | None, field: Field, tag: str) -> list[str] | None:
    if (seen := (replaces or {}).get(field)) is None:
        return None
    if not isinstance(seen, str | Mapping):
        raise InputError(f"In {option('replaces')}, give the {field} as a text, or as texts by language.")
    return cleaned(seen if isinstance(seen, str) else seen.get(tag.lower(), ()))


def _replacing(field: Field, tag: str, text: str, seen: list[str] | None, words: Words) -> str:
    now, what = "".join(words.get(field, {}).get(tag, ())), f"{field} ({tag})" if tag else field
    if seen is not None and now not in ("".join(seen), clean_name(text)):
        raise overtaken(what, now)
    return text


def overtaken(what: str, now: str) -> ConflictError:
    change = f"changed the {what} to {now!r}" if now else f"taken the {what} away"
    return ConflictError(f"Someone has {change} since you read it. Your edit was not saved.")


def _merging(field: Field, tag: str, texts: list[str], seen: list[str] | None, words: Words) -> list[str]:
    now = words.get(field, {}).get(tag, ())
    had = now if seen is None else seen
    return [*(each for each in texts if each in now or each not in had), *(each for each in now if each not in had)]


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
