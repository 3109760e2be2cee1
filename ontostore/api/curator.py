"""Editing a stored ontology: the words of any kind, and the shape of a taxonomy."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Unpack

import numpy as np

from ontostore.api.ontology import FilePath
from ontostore.api.origin import origin_of
from ontostore.api.publishing import Draft, latest_among, publish_after
from ontostore.api.sources import FileOptions, recipe_with
from ontostore.api.stored import StoredOntology
from ontostore.errors import ConflictError, InputError, option
from ontostore.evolve import mappings
from ontostore.evolve.diff import diff
from ontostore.evolve.importing import HEADINGS, plan_import
from ontostore.evolve.plan import Outcome, Plan
from ontostore.evolve.rewording import Seen, Texts, WordsGiven, cleaned, overtaken, reword, rewrite
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating, stated_parents_of, typed_rule
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Edited
from ontostore.model.concept_words import LISTED, SINGLE, Field
from ontostore.model.findings import Defined, Definition
from ontostore.model.history import Logged, checked_message
from ontostore.model.publication import About, checked_scheme
from ontostore.model.version import Origin, is_numbered
from ontostore.read.cells import read_cells
from ontostore.store.curating import edit_words
from ontostore.store.repository import Repository
from ontostore.text.formatting import listed
from ontostore.text.names import places_of


class Curator:
    """What `Store.curate` gives. A concept is named by its label, path, notation, IRI or id, or the start of that.

    A change of shape makes a version, and one of words does so only after a release. With `dry_run`, a method stores
    nothing. Each returns the `concept`, the objects that `joined` or `left` it, all `changes`, and the `version`.
    """

    def __init__(self, repository: Repository, reference: str) -> None:
        self._repository, self._reference = repository, reference

    def add(
        self,
        label: str,
        where: Texts = (),
        *,
        under: str | None = None,
        definition: str | None = None,
        synonyms: Texts = (),
        match: Texts = (),
        notations: Texts = (),
        words: WordsGiven | None = None,
        lang: str | None = None,
        yes: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> Edited:
        """Add a concept to a taxonomy, `under` another. Without `where` it has no rule, and holds what is filed in it.

        With `where`, its members meet those conditions, and any that `under` has. `yes` confirms a value that no row
        has yet. It raises `InputError` for a rule or a label that another concept has, or for an unknown column.
        `words` gives further ones, as in `edit`.

        >>> store.curate("instruments").add("squeezeboxes", ["bellows=yes", "keyboard=no"], under="free reed").joined
        ['bandoneon', 'concertina']
        """

        def fill(plan: Plan) -> int:
            number = plan.add(label, where, plan.curated.number_of(under) if under else 0, lang)
            lists: dict[Field, Texts] = {"synonyms": synonyms, "exact_match": match, "notations": notations}
            reword(plan, number, lang, {"definition": definition}, lists)
            rewrite(plan, number, words or {})
            return number

        return self._apply("add", fill, message, dry_run, yes)

    def edit(
        self,
        concept: str,
        *,
        label: str | None = None,
        definition: str | None = None,
        note: str | None = None,
        synonyms: Texts = (),
        hidden_labels: Texts = (),
        notations: Texts = (),
        related: Texts = (),
        match: Texts = (),
        close_match: Texts = (),
        broad_match: Texts = (),
        narrow_match: Texts = (),
        related_match: Texts = (),
        remove: Texts = (),
        words: WordsGiven | None = None,
        replaces: Seen | None = None,
        lang: str | None = None,
        where: Texts | None = None,
        under: str | None = None,
        yes: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> Edited:
        """Change a concept's words or, in a taxonomy, its rule. Its id stays.

        - `label`, `definition` and `note` are replaced, in the language `lang`. An empty text takes one away.
        - `synonyms`, `hidden_labels`, `notations`, `related` concepts and the five kinds of match are added, and
          `remove` takes any of them away. A synonym or a hidden label goes in the language `lang` only.
        - `words` sets texts in several languages at once, as in `{"label": {"de": "Flöten", "fr": "flûtes"}}`.
        - `replaces` gives what you saw: for a field, its text ("" for none) or its texts by language, and for "rule",
          the concept's `rule`. If someone has since changed a text or the rule that you change, it raises `InputError`.
        - `where` and `under` replace the rule, as in `add`. An empty `where` takes the rule away.

        >>> store.curate("instruments").edit("air jet", label="flutes", synonyms=["pipes"]).concept.label
        'flutes'
        """
        single: dict[Field, str | None] = {"label": label, "definition": definition, "note": note}
        given = (
            synonyms,
            match,
            close_match,
            broad_match,
            narrow_match,
            related_match,
            hidden_labels,
            notations,
            related,
        )
        lists: dict[Field, Texts] = dict(zip(LISTED, given, strict=True))
        if under is not None and not where:
            raise InputError(
                f"Here {option('under')} goes with {option('where')}. To give it a parent, use `curate move`."
            )
        if all(each is None for each in (*single.values(), where)) and not (any(given) or remove or words):
            raise InputError(f"Say what to change, such as its {option('label')} or {option('definition')}.")
        for name in set(replaces or ()).difference(SINGLE, LISTED, ["rule"]):
            raise InputError(f"{option('replaces')} can give a field of words or the rule, but not {name!r}.")

        def fill(plan: Plan) -> int:
            number = plan.curated.number_of(concept)
            if where is not None:
                if replaces and "rule" in replaces and replaces["rule"] != plan.curated.concept_at(number).rule:
                    raise overtaken("rule", typed_rule(plan.curated.model, number))
                plan.change_rule(number, where, plan.curated.number_of(under) if under else 0)
            reword(plan, number, lang, single, lists, remove, replaces)
            rewrite(plan, number, words or {}, replaces)
            return number

        return self._apply("edit", fill, message, dry_run, yes)

    def move(
        self,
        concept: str,
        under: Texts,
        *,
        replaces: Texts | None = None,
        message: str | None = None,
        dry_run: bool = False,
    ) -> Edited:
        """Replace the stated parents of a taxonomy's concept by one or several others, which may be the top.

        It raises `InputError` if that would make a circle, or if they are no longer those that it `replaces`.

        >>> _ = store.save("garden", ontostore.import_("examples/garden.ttl"))
        >>> store.curate("garden").move("Basil", under=["Herbs", "Vegetables"]).version
        2
        """
        if not (parents := cleaned(under)):
            raise InputError(f"Name its new parent with {option('under')}.")

        def fill(plan: Plan) -> int:
            curated, model = plan.curated, plan.curated.model
            plan.move(number := curated.number_of(concept), parents)
            stated = set(stated_parents_of(model, number))
            if replaces is not None and stated != set(map(curated.number_of, cleaned(replaces))) - {0}:
                labels = listed(list(map(repr, curated.names_at(model.parents[number])[1])))
                raise ConflictError(f"Someone has moved it under {labels} since you read it. Your move was not saved.")
            return number

        return self._apply("move", fill, message, dry_run)

    def retire(
        self,
        concept: str,
        *,
        replaced_by: str | None = None,
        undo: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> Edited:
        """Take a concept out of a taxonomy. Its children move up, and exports keep its IRI as deprecated.

        Objects that are filed in it go to the concept that it is `replaced_by`, or else to its parents. `undo` brings
        a retired or deprecated concept back, with its children and objects.

        >>> store.curate("instruments").retire("tuned bars", replaced_by="whole body").version
        2
        """
        if undo and replaced_by:
            raise InputError(f"A concept that comes back has no successor. Leave {option('replaced_by')} out.")

        def fill(plan: Plan) -> int:
            if undo:
                return plan.bring_back(plan.curated.retired_named(concept))
            plan.retire(number := plan.curated.number_of(concept), replaced_by)
            return number

        return self._apply("retire", fill, message, dry_run)

    def file(
        self, objects: Texts, in_: str, *, remove: bool = False, message: str | None = None, dry_run: bool = False
    ) -> Edited:
        """File stored objects in a concept of a taxonomy, beside any others that they are in, or `remove` them from it.

        That prevails over what a column says, in later updates too.

        >>> _ = store.curate("instruments").add("orchestra")
        >>> store.curate("instruments").file(["oboe", "violin"], "orchestra").joined
        ['oboe', 'violin']
        """
        names = cleaned(objects)

        def fill(plan: Plan) -> int:
            number, model = plan.curated.number_of(in_), plan.curated.model
            plan.file(rows := places_of("object", names, model.objects), number, remove=remove)
            for row in rows if remove else ():
                if not (isinstance(model, Stating) and number in model.filings[row]):
                    why = ", and is a member only by a rule or by a concept below" * (row in model.members(number))
                    label = plan.curated.concept_at(number).label
                    raise InputError(f"{model.objects[row]!r} is not filed in {label!r}{why}.")
            return number

        return self._apply("file", fill, message, dry_run)

    def decide(
        self, filings: Mapping[str, Mapping[str, bool]], *, message: str | None = None, dry_run: bool = False
    ) -> Edited:
        """Accept and refuse concepts for stored objects, all in one change. It takes them by object and by concept.

        True files the object there. False takes it out if it is filed there, and `review` no longer suggests that.

        >>> _ = store.save("shop", ontostore.import_("examples/shop.csv", filed_in="category"))
        >>> decided = store.curate("shop").decide({"Copper watering can": {"Watering": True, "Cutting": False}})
        >>> decided.changes.moved
        [Move(object='Copper watering can', left=['Cutting'], entered=['Watering'])]
        """

        notes: list[str] = []

        def fill(plan: Plan) -> None:
            curated, model = plan.curated, plan.curated.model
            earlier = model.by_hand if isinstance(model, Stating) else {}
            notes.clear()
            for row, own in zip(places_of("object", filings, model.objects), filings.values(), strict=True):
                for concept, belongs in own.items():
                    plan.file([row], number := curated.number_of(concept), remove=not belongs)
                    if earlier.get(name := model.objects[row], {}).get(id := model.ids[number]) is (not belongs):
                        how = "refused for" if belongs else "filed by hand in"
                        notes.append(f"{name!r} had been {how} {curated.label_of(id)!r}, and this reverses that.")

        edited = self._apply("file", fill, message, dry_run)
        edited.notes.extend(notes)
        return edited

    def define(
        self,
        concepts: Texts = (),
        *,
        min_precision: float = 0.95,
        confirm: Callable[[list[Definition]], object] | None = None,
        message: str | None = None,
        dry_run: bool = False,
    ) -> Defined:
        """Learn a rule for some concepts from their filed objects; by default for all that have members and no rule.

        A rule is stored only if it reached `min_precision` on objects that were left out. The result has each
        concept's rule, its figures and the objects `joining` by it. `confirm` gets those before anything is stored,
        and may raise an error to stop.

        >>> _ = store.save("shop", ontostore.import_("examples/shop.csv", filed_in="category"))
        >>> store.curate("shop").define("Seeds").concepts[0].where
        'title=seeds'
        """
        from ontostore.advice.defining import Definer

        names, found = cleaned(concepts), list[Definition]()

        def fill(plan: Plan) -> None:
            definer = Definer(plan.curated, plan.shape.rule_of, min_precision)
            found[:] = definer.definitions(list(map(plan.curated.number_of, names)))
            if confirm:
                confirm(found)
            for concept, rule in definer.rules.items():
                plan.shape.keep(concept)
                plan.define(concept, rule)

        edited = self._apply("define", fill, message, dry_run)
        return Defined(edited.version, bool(edited.changes.curated) and not dry_run, found, edited.notes)

    def import_(
        self,
        source: FilePath,
        *,
        lang: str | None = None,
        yes: bool = False,
        message: str | None = None,
        dry_run: bool = False,
        **reading: Unpack[FileOptions],
    ) -> Edited:
        """Apply an edited export of the form "csv", or an SSSOM table: all of it or, if any row is wrong, none.

        The `InputError` names the line of each wrong row. `yes` is as in `add`.

        >>> _ = instruments.export("concepts.csv")
        >>> store.curate("instruments").import_("concepts.csv").changes.curated
        []
        """
        headings = (*HEADINGS, *mappings.HEADINGS)
        table = read_cells(source, headings, recipe_with(None, reading), reading.get("format"))
        declared, notes = mappings.declared_prefixes(table.preamble), list[str]()

        @cache
        def namespace_for(prefix: str) -> str | None:
            if prefix in declared:
                return declared[prefix]
            for each in self._repository.engine.catalogues():
                if each.published and mappings.prefix_for(each.name) == prefix.partition(".")[0]:
                    stored = StoredOntology(self._repository, self._repository.get(each.name))
                    return mappings.prefixes_of(stored.curated).get(prefix)
            return None

        def fill(plan: Plan) -> None:
            if table.headings.keys() >= set(mappings.HEADINGS):
                notes[:] = mappings.plan_mappings(plan, table.rows, table.place, namespace_for)
            else:
                notes[:] = [*table.notes, *plan_import(plan, table.rows, table.place, lang)]

        edited = self._apply("import", fill, message, dry_run, yes, origin_of("", source).file)
        edited.notes.extend(notes)
        return edited

    def scheme(
        self,
        *,
        replaces: Mapping[str, str] | None = None,
        message: str | None = None,
        dry_run: bool = False,
        **about: Unpack[About],
    ) -> Edited:
        """Store what describes the ontology, for exports, the server and dumps. An empty text takes one away.

        - `base_iri` is the start of its IRIs, and `title` and `description` say what it is.
        - `creator` and `licence` are each a name or a URL.
        - `lang` is the language of the words that have none.
        - `replaces` gives the texts that you saw. If someone has changed one since, it raises `InputError`.

        >>> _ = store.curate("instruments").scheme(title="Instruments", lang="en")
        >>> store.get("instruments").scheme
        {'title': 'Instruments', 'lang': 'en'}
        """
        if not (scheme := checked_scheme(about)):
            raise InputError(f"Say what to store, such as its {option('title')} or {option('base_iri')}.")

        def fill(plan: Plan) -> None:
            for key, text in scheme.items():
                now = plan.curated.curation.scheme.get(key, "")
                if now not in (text, (replaces or {}).get(key, now)):
                    raise overtaken(key.replace("_", " "), now)
            plan.describe(scheme)

        return self._apply("scheme", fill, message, dry_run)

    def _apply(
        self,
        command: str,
        fill: Callable[[Plan], int | None],
        message: str | None,
        dry_run: bool,
        yes: bool = False,
        file: str | None = None,
    ) -> Edited:
        change = Logged(command=f"curate {command}", message=checked_message(message), file=file)
        attempts: list[tuple[Curated[Hierarchy], Outcome, int | None]] = []

        def make(base: StoredOntology) -> Draft | StoredOntology:
            concept = fill(plan := Plan(base.curated, unseen=yes))
            attempts.append((plan.curated, outcome := plan.outcome(), concept))
            if dry_run:
                if outcome.after.model is not plan.curated.model and is_numbered(self._reference):
                    latest_among(self._repository, base.name, [base.reference])
                return base
            if outcome.after.model is plan.curated.model:
                return StoredOntology(
                    self._repository, *edit_words(self._repository, base.graph, outcome.editor, change)
                )
            origin = Origin("curate", based_on=(base.reference,))
            return Draft(
                outcome.after.model, origin, successors=outcome.successors, editor=outcome.editor, change=change
            )

        base = StoredOntology(self._repository, self._repository.get(self._reference))
        stored = publish_after(self._repository, base, make, message, pinned=is_numbered(self._reference))
        before, outcome, concept = attempts[-1]
        after = outcome.after if dry_run else Curated(outcome.after.model, stored.graph.curation, stored.reference)
        old, new, notes = before.model, after.model, [*outcome.notes, *stored.notes]
        made_version = stored.reference != before.reference
        if concept is None:
            return Edited(stored.version, None, [], [], diff(before, after), notes, made_version)
        id = outcome.ids[concept]
        number = concept if new is old else new.numbers[id] if id else None
        had = old.members(concept) if concept < len(old.parents) and new is not old else np.zeros(0, int)
        has = new.members(number) if number is not None and new is not old else had[:0]
        joined, left = (old.object_names(np.setdiff1d(*pair)) for pair in ((has, had), (had, has)))
        shown = before.concept_at(concept) if number is None else after.concept_at(number)
        return Edited(stored.version, shown, joined, left, diff(before, after), notes, made_version)
