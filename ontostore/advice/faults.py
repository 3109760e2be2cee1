"""The faults of a vocabulary itself, whatever is filed in it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.concept_words import Words
from ontostore.model.findings import Clash, Named, Untranslated
from ontostore.text.formatting import counted, listed
from ontostore.text.names import label_key

_USED = 0.1  # the share of the concepts that must have a label in a language, for the others to lack one


class Faults:
    def __init__(self, curated: Curated[Hierarchy]) -> None:
        self._curated, self._model, self._labels = curated, curated.model, curated.labels
        self._vocabulary = curated.model.vocabulary
        self._concepts = range(1, curated.model.empty_bottom or len(self._labels))

    @cached_property
    def _words(self) -> list[Words]:
        words = self._curated.all_words
        return [words.get(id, {}) for id in self._model.ids]

    def named(self, concept: int) -> Named:
        return Named(self._model.ids[concept], self._labels[concept])

    def circles(self) -> list[list[Named]]:
        return [
            list(map(self.named, each)) for each in (self._model.circles if isinstance(self._model, Stating) else ())
        ]

    def orphans(self) -> list[Named]:
        """In a thesaurus, concepts without a parent that it does not call top concepts. If it calls none so, those
        that have no child either, unless it is a flat list."""
        model, vocabulary = self._model, self._vocabulary
        if not (vocabulary and vocabulary.form == "skos"):
            return []
        roots = [each for each in model.children[0].tolist() if model.ids[each] in vocabulary]
        undeclared = [each for each in roots if not vocabulary.entry(model.ids[each]).is_top]
        if len(undeclared) == len(roots):
            undeclared = [each for each in roots if not model.children.sizes[each]] * (len(roots) < len(self._concepts))
        return list(map(self.named, undeclared))

    def clashing_labels(self) -> list[Clash]:
        """Where concepts go by their paths, only siblings can clash."""
        by_path = self._vocabulary and self._vocabulary.goes_by_paths
        parents = self._model.parents.lists() if by_path else [[0]] * len(self._labels)
        holders: dict[tuple[str, int, str], list[tuple[int, str]]] = defaultdict(list)
        for concept in self._concepts:
            generated = {} if self._model.ids[concept] in self._model.given_words else {"": (self._labels[concept],)}
            for tag, texts in self._words[concept].get("label", generated).items():
                for parent in parents[concept]:
                    holders[tag, parent, label_key(texts[0])].append((concept, texts[0]))
        clashes = dict.fromkeys((key[0], tuple(own)) for key, own in holders.items() if len(own) > 1)
        return [Clash(own[0][1], tag, [self.named(each) for each, _ in own]) for tag, own in clashes]

    def _languages(self) -> Counter[str]:
        return Counter(tag for words in self._words for tag in words.get("label", ()))

    def missing_translations(self) -> list[Untranslated]:
        used = sorted(tag for tag, count in self._languages().items() if tag and count >= _USED * len(self._concepts))
        found = []
        for concept in self._concepts if used else ():
            own = self._words[concept].get("label", {"": ()})
            # A label without a language counts as English, as it does in exports.
            if lacking := [tag for tag in used if tag not in own and not (tag == "en" and "" in own)]:
                found.append(Untranslated(self._model.ids[concept], self._labels[concept], lacking))
        return found

    def missing_definitions(self) -> list[Named]:
        """A concept that is just its rule has a generated one."""
        model = self._model
        if not isinstance(model, Stating):
            return []
        lacking = (each for each in self._concepts if "definition" not in self._words[each])
        return [self.named(each) for each in lacking if not model.is_just_its_rule(each)]

    def unlabelled(self) -> list[Named]:
        given, ids = self._model.given_words, self._model.ids
        return [self.named(each) for each in self._concepts if "label" not in self._words[each] and ids[each] in given]

    def labels_without_language(self) -> list[Named]:
        """Where most labels have one."""
        languages = self._languages()
        concepts = self._concepts if self._vocabulary and 2 * languages[""] < languages.total() else ()
        return [self.named(each) for each in concepts if "" in self._words[each].get("label", ())]


def fault_notes(curated: Curated[Stating]) -> Iterator[str]:
    """What whoever imports a file should hear at once."""
    faults, model = Faults(curated), curated.model
    if model.gone:
        yield f"It also has {counted(len(model.gone), 'deprecated concept')}, which exports keep."
    if circles := faults.circles():
        first = listed([repr(each.label) for each in circles[0]], 6)
        yield f"It has {counted(len(circles), 'circle')}, such as {first}. Only exports keep all its links."
    found = {
        "orphan": [each.label for each in faults.orphans()],
        "clashing label": [each.label for each in faults.clashing_labels()],
        "unlabelled concept": [each.label for each in faults.unlabelled()],
        "untagged label": [each.label for each in faults.labels_without_language()],
    }
    for noun, labels in found.items():
        first = listed([repr(each if len(each) < 60 else f"{each[:59]}…") for each in labels[:3]], total=len(labels))
        yield from [f"It has {counted(len(labels), noun)}: {first}."] * bool(labels)
    if circles or any(found.values()):
        yield "They were taken as they are. `review` lists them all."
