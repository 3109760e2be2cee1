"""The edits of words that take one change back, and leave later work as it is."""

from collections.abc import Iterator

from ontostore.evolve.edits import State, followed_ids
from ontostore.kind import EntangledError
from ontostore.model.concept_words import SINGLE, Edit, edits_between
from ontostore.model.curation import Described


def words_back(before: State, after: State, now: State) -> list[Edit | Described]:
    """`now` has the latest words, and the concepts as they are once the change of shape is taken back."""
    return [*_scheme_back(before, after, now), *_words_back(before, after, now)]


def _scheme_back(*states: State) -> Iterator[Described]:
    before, after, now = (each.curation.scheme for each in states)
    for field in before | after:
        if (was := before.get(field, "")) != after.get(field, "") and was != now.get(field, ""):
            if now.get(field) != after.get(field):
                raise EntangledError("")
            yield Described(0, field, was)


def _words_back(before: State, after: State, now: State) -> Iterator[Edit]:
    """A list loses the items that the change added, and gets those that it removed. A text must be as it left it."""
    places = {term.key: term.concept for term in now.curation.terms}
    for id, old_id in sorted(followed_ids(before, after).items()):
        was, became = before.words.get(old_id, {}), after.words.get(id, {})
        terms = (*after.curation.terms_at.get(id, ()), *before.curation.terms_at.get(old_id, ()))
        moved = (places[term.key] for term in terms if term.key in places)
        here = next(moved, None) or next(filter(now.has, (old_id, id)), None) or now.successor(id) or id
        present = now.words.get(here, {})
        for _, field, lang, wanted in edits_between(id, became, was):
            left, found = (words.get(field, {}).get(lang, ()) for words in (became, present))
            if field not in SINGLE and found != left:
                kept = (text for text in found if text in wanted or text not in left)
                wanted = tuple(dict.fromkeys([*kept, *(text for text in wanted if text not in left)]))
            elif found not in (left, wanted):
                raise EntangledError(here, id)
            if wanted != found:
                if not (now.model.lasting or now.has(here)):
                    raise EntangledError(here, id)
                yield Edit(here, field, lang, wanted)
