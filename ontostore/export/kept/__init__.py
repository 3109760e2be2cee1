"""An imported file in its own form: every statement that it had, changed only where an edit is about it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ontostore.export.iris import Iris
from ontostore.export.kept.statements import Statements, term_of
from ontostore.export.kept.words import reword, tag_words
from ontostore.export.metadata import dated, described
from ontostore.export.nodes import Node
from ontostore.export.outline import Outline
from ontostore.export.owl import rules_and_objects
from ontostore.export.skos import indexed_objects
from ontostore.export.whole import IN_SCHEME, WHOLE, wholes_of
from ontostore.hierarchy.capabilities import Stating
from ontostore.model import rdf_words as terms
from ontostore.model.concept_words import Words
from ontostore.model.rdf_source import XSD
from ontostore.model.rdf_words import DC, DCTERMS, OWL, SKOS, TYPE
from ontostore.model.sets import Sets
from ontostore.model.triples import literal

_DEPRECATED_CLASS, _VERSION, _PRIOR = (f"{OWL}{name}" for name in ("DeprecatedClass", "versionIRI", "priorVersion"))


class KeptFile:
    def __init__(self, outline: Outline, iris: Iris) -> None:
        model = outline.model
        assert isinstance(model, Stating) and model.vocabulary and model.vocabulary.triples
        self._outline, self._iris, self._curated, self._model = outline, iris, outline.curated, model
        self._vocabulary, self._imported, self._form = model.vocabulary, model.as_imported(), model.vocabulary.form
        self._file, self._had = Statements(model.vocabulary.triples), set(model.vocabulary.triples.terms)
        self._new_objects = np.array(
            [each for each in outline.objects.tolist() if model.objects[each] not in model.vocabulary.objects], np.int64
        )

    def prefixes(self) -> dict[str, str]:
        return self._file.prefixes(self._iris.prefixes if self._has_ours else {})

    @property
    def _has_ours(self) -> bool:
        return bool(len(self._new_objects)) or (self._form == "owl" and len(self._model.ruled) > 1)

    @property
    def whole(self) -> str:
        """The scheme or the ontology that a description is about."""
        return self._wholes[1] or f"<{self._iris.home[:-1]}"

    @cached_property
    def statements(self) -> Statements:
        self._write_words()
        self._write_parents()
        self._write_retirements()
        self._write_filings()
        self._describe()
        if self._form == "owl":
            self._declare_annotations()
        return self._file

    def nodes(self) -> Iterator[Node]:
        outline, iris = self._outline, self._iris
        yield from self.statements.nodes()
        if self._form == "owl":
            yield from rules_and_objects(outline, iris, self._new_objects)
        else:
            yield from indexed_objects(outline, iris, self._new_objects, lambda each: iris.concept(outline.ids[each]))

    def _term(self, id: str) -> str:
        return f"<{self._iris.concept(id)}"

    @cached_property
    def _wholes(self) -> tuple[list[str], str | None]:
        return wholes_of(self._vocabulary)

    @cached_property
    def _own(self) -> dict[str, str]:
        """The concepts that the file lacks, with their labels. Those that were retired keep their IRIs.

        One that a later file of the source has dropped stays out, so that the file comes back as it is, until that is
        released: no IRI of an earlier release may come to mean nothing.
        """
        model, curated, edition = self._model, self._curated, self._outline.publication.edition
        follows_release = bool(edition and edition.issued and edition.prior_path)
        live = {
            id: label for id, label in zip(model.ids[1:], model.labels[1:], strict=True) if id not in self._vocabulary
        }
        gone = {
            id: each.label
            for id, each in curated.gone.items()
            if (follows_release or id in model.gone or each.rule or each.iri == model.own_iri(id))
            and not curated.has(id)
        }
        return live | {id: label for id, label in gone.items() if id not in self._vocabulary}

    def _write_words(self) -> None:
        curated, model, file = self._curated, self._model, self._file
        for id in sorted({*self._own, *filter(self._vocabulary.__contains__, curated.reworded)}):
            words = curated.words.get(id, {})
            if id in self._own:
                if curated.has(id) or self._form == "owl":
                    file.add(self._term(id), TYPE, f"{SKOS}Concept" if self._form == "skos" else f"{OWL}Class")
                definition = model.definition(model.numbers[id], "", [], True) if curated.has(id) else ""
                generated: Words = {"label": {model.language: (self._own[id],)}}
                generated |= {"definition": {"en" * bool(model.language): (definition,)}} if definition else {}
                words = generated | words
            reword(file, self._term(id), self._vocabulary.get(id, {}), words, self._iris.related, self._form)
        if language := curated.curation.scheme.get("lang"):
            for id in (*self._vocabulary, *self._own):
                tag_words(file, self._term(id), language)

    def _declare_annotations(self) -> None:
        """OWL 2 DL wants each property declared, and a file that lacks one has not done so."""
        used = {predicate for own in self._file.by_subject.values() for predicate, _ in own}
        for predicate in sorted(used - self._had):
            if predicate.startswith((SKOS, DCTERMS)):
                self._file.add(predicate, TYPE, f"{OWL}AnnotationProperty")

    def _parents(self, model: Stating) -> dict[str, set[str]]:
        """With those that rules imply. A cover that is not stated may also be the top, or stand in for a circle."""
        implied = model.parents.keeping(
            np.isin(model.parents.owners, model.ruled) & np.isin(model.parents.members, model.ruled[1:])
        )
        return dict(zip(model.ids[1:], map(set, (model.stated_parents | implied).lists(model.ids)[1:]), strict=True))

    def _write_parents(self) -> None:
        file, vocabulary, form = self._file, self._vocabulary, self._form
        was, now = self._parents(self._imported), self._parents(self._model)
        ups, downs = (*terms.UP[form], terms.FAR_UP), (*terms.DOWN[form], terms.FAR_DOWN)
        changed = [id for id in now | was if was.get(id) != now.get(id)]
        for id in changed:
            term, had, has = self._term(id), set(vocabulary.parents_of(id)), now.get(id, set())
            for parent in map(self._term, had - has):
                file.remove(term, ups, parent.__eq__)
                file.remove(parent, downs, term.__eq__)
            for parent in map(self._term, sorted(has - had)):
                has_down = [each for each in terms.DOWN[form] if each in file.uses]
                if ups[0] in file.uses or not has_down:
                    file.add(term, ups[0], parent)
                for down in has_down:
                    file.add(parent, down, term)
            top = f"<{vocabulary.top}" if vocabulary.top else None
            if form == "skos":
                self._write_schemes(id, has, id in now)
            elif has or id not in now:
                file.remove(term, ups, (top, terms.THING).__contains__)
            elif top:
                file.add(term, ups[0], top)
        if changed and form == "skos":
            self._drop_far_links()

    def _write_schemes(self, id: str, parents: set[str], is_live: bool) -> None:
        """A concept without a parent is a top concept of its scheme, and a new one is in that of its parent."""
        file, term = self._file, self._term(id)
        above = (
            [self._term(self._model.ids[each]) for each in sorted(self._model.above([self._model.numbers[id]]))[::-1]]
            if is_live
            else []
        )
        known = (own for each in (term, *above) if (own := file.values(each, (IN_SCHEME, terms.TOP_OF))))
        schemes = next(known, self._wholes[0][:1])
        if id in self._own and IN_SCHEME in file.uses:
            for scheme in schemes:
                file.add(term, IN_SCHEME, scheme)
        if parents or not is_live:
            for scheme in file.values(term, [terms.TOP_OF]) if is_live and IN_SCHEME in file.uses else ():
                file.add(term, IN_SCHEME, scheme)
            file.remove(term, [terms.TOP_OF])
            for scheme in {scheme for scheme, _ in file.uses.get(terms.HAS_TOP, ())}:
                file.remove(scheme, [terms.HAS_TOP], term.__eq__)
            return
        for scheme in schemes:
            for statement in ((term, terms.TOP_OF, scheme), (scheme, terms.HAS_TOP, term)):
                if statement[1] in file.uses:
                    file.add(*statement)

    def _drop_far_links(self) -> None:
        """Those that skip levels, where a move has made them untrue."""
        file, model = self._file, self._model
        links = [*file.uses.get(terms.FAR_UP, ()), *((low, high) for high, low in file.uses.get(terms.FAR_DOWN, ()))]
        if not links:
            return
        was, now = (self._ancestors(each) for each in (self._imported, model))
        for low, high in links:
            if high in was.get(low, ()) and high not in now.get(low, ()):
                file.remove(low, [terms.FAR_UP], high.__eq__)
                file.remove(high, [terms.FAR_DOWN], low.__eq__)

    def _ancestors(self, model: Stating) -> dict[str, list[str]]:
        own = list(map(self._term, model.ids))
        return dict(zip(own, Sets.singles(np.arange(len(own))).reached(model.parents).lists(own), strict=True))

    def _write_retirements(self) -> None:
        file, curated, was = self._file, self._curated, self._imported.gone
        for id in sorted({*self._model.gone, *self._own, *was}):
            term = self._term(id)
            if curated.has(id) and id in was:
                file.remove(term, (terms.DEPRECATED, *terms.REPLACED_BY))
                file.remove(term, (TYPE, *terms.UP["owl"]), _DEPRECATED_CLASS.__eq__)
            elif not curated.has(id) and (id not in was or curated.gone[id].successor != was[id].successor):
                file.add(term, terms.DEPRECATED, literal("true", datatype=f"{XSD}boolean"))
                if successor := curated.successor(id):
                    file.remove(term, terms.REPLACED_BY)
                    file.add(term, file.usual(terms.REPLACED_BY), self._term(successor))

    def _write_filings(self) -> None:
        """Of the file's own objects. Nothing stays of those that are removed or left out."""
        file, model, vocabulary = self._file, self._model, self._vocabulary
        rows = {model.objects[row]: row for row in self._outline.objects.tolist()}
        file.forget({term for name, (term, _) in vocabulary.objects.items() if name not in rows})
        was, now = (each.filings.lists(each.ids) for each in (self._imported, model))
        homes, member_of = (
            model.homes.lists(model.ids),
            TYPE if self._form == "owl" else file.usual(terms.MEMBER_OF[1:]),
        )
        for name, (term, places) in vocabulary.objects.items():
            if (row := rows.get(name)) is None:
                continue
            had, is_refiled = {vocabulary.ids[each] for each in places}, set(was[row]) != set(now[row])
            for concept in map(self._term, had.difference(now[row])) if is_refiled else ():
                file.remove(term, terms.MEMBER_OF, concept.__eq__)
                file.remove(concept, terms.HAS_MEMBER, term.__eq__)
                for owner in (concept, *file.values(concept, [f"{OWL}equivalentClass"])):
                    file.forget(file.unlist(owner, f"{OWL}oneOf", {term}))
            by_rules = set(homes[row]).difference(now[row], model.ids[:1])
            for id in sorted(by_rules.union(now[row] if is_refiled else ()) - had):
                file.add(term, member_of, self._term(id))

    def _describe(self) -> None:
        """What is stored or given about the whole takes the place of what the file says."""
        file, whole, edition = self._file, self.whole, self._outline.publication.edition
        told, dates = (
            {term_of(key): list(map(term_of, values)) for key, values in properties if values}
            for properties in (described(self._outline), dated(self._outline, self._iris))
        )
        theirs = file.values(whole, [_VERSION])
        if edition and edition.issued:
            told = {_PRIOR: theirs} | told | dates
        elif theirs and (told or self._has_ours or file.is_changed):
            # The source's version IRI stands for the source's content, which this no longer is.
            file.remove(whole, [_VERSION])
            told |= {_VERSION: dates.get(_VERSION, []), _PRIOR: theirs}
        for predicate, values in told.items():
            if values:
                if not file.values(whole, [TYPE]):
                    file.add(whole, TYPE, WHOLE[self._form])
                file.remove(whole, (predicate, predicate.replace(DCTERMS, DC)))
                file.by_subject[whole] += [(predicate, value) for value in values]
