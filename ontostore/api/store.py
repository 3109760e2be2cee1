"""A store of ontologies, on either engine."""

import builtins
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Self, Unpack
from warnings import warn

from ontostore.api import history, releasing, saving, undoing
from ontostore.api.curator import Curator
from ontostore.api.cypher import Cypher, Result, fetched
from ontostore.api.filing import Incoming, incoming
from ontostore.api.linking import Linking, link_again, stored_query
from ontostore.api.ontology import FilePath, Ontology
from ontostore.api.origin import origin_of, spare_inputs
from ontostore.api.publishing import Draft, latest_among, latest_version, publish, publish_after, with_lasting_ids
from ontostore.api.sources import FileOptions, RecipeSource
from ontostore.api.stored import Rows, StoredOntology
from ontostore.api.updating import (
    Updated,
    carried_out,
    changes_nothing,
    curation_lost,
    resized,
    rows_without,
    with_rows,
)
from ontostore.errors import ConfirmationError, InputError, option
from ontostore.evolve.dropped_columns import refuse_returning_text
from ontostore.evolve.identity import carried, inheriting
from ontostore.evolve.merge import merged
from ontostore.evolve.rows import made_equal, unchanged, with_added, without
from ontostore.model.answers import Diff, Listing, Report, Undone
from ontostore.model.curation import Curation
from ontostore.model.history import Logged
from ontostore.model.objects import Used
from ontostore.model.version import Origin, checked_name, is_numbered, split_reference
from ontostore.read import Purpose
from ontostore.store.catalogue import Address
from ontostore.store.check import check_store, repair_store, require_whole_graph
from ontostore.store.dropping import drop_versions, lost_edges, lost_words, refuse_releases
from ontostore.store.dump import restore_dump, write_dump
from ontostore.store.engines import open_engine
from ontostore.store.history import tagged
from ontostore.store.lookup import printed_query
from ontostore.store.repository import Repository
from ontostore.text.formatting import counted, listed
from ontostore.text.names import clean_name


def connect(
    location: FilePath | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> "Store":
    """Open a store: a folder for the embedded engine, or a bolt:// or neo4j:// URL.

    `location` is by default ONTOSTORE_STORE, or else `.ontostore`. The others are by default NEO4J_USERNAME,
    NEO4J_PASSWORD and NEO4J_DATABASE. It raises `StoreError` if the store cannot be reached or read.

    >>> with ontostore.connect("another-folder") as other:
    ...     other.list()
    []
    """
    engine = open_engine(location, username, password, database)
    try:
        return Store(Repository(engine))
    except BaseException:
        engine.close()
        raise


class Store:
    """The ontologies in one folder or Neo4j database, as `connect` opens them. Threads may share a store.

    A `reference` is `NAME` for the latest version, or `NAME@2`; one that does not exist raises `NotFoundError`. A
    method that makes a version returns it, and keeps your `message` with it. The version's `notes` say what you should
    know.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.location = repository.engine.location

    def save(
        self, name: str, ontology: Ontology, *, message: str | None = None, link: bool | None = None
    ) -> StoredOntology:
        """Store an ontology as the next version of that name. Ids and words carry over from the version before.

        With `link=True`, the nodes that its `Cypher` query returned get IN_CONCEPT edges to their concepts, which later
        versions keep true. `link=False` removes them.

        >>> store.save("films", ontostore.build("examples/films.csv")).reference
        'films@1'
        """
        if not isinstance(ontology, Ontology):
            raise InputError("Only the result of ontostore.build, taxonomy, approximate or import_ can be saved.")
        earlier = latest_version(self._repository, name := checked_name(name))
        linking = Linking(self._repository, ontology.query_result, link, afresh=True)
        if earlier and saving.is_next_release(ontology, earlier):
            return publish_after(self._repository, earlier, partial(saving.next_release, ontology, linking), message)
        draft = replace(
            saving.replacement(ontology, earlier, self._used(name) if earlier else Used(0)), linking=linking
        )
        if earlier and (lost := saving.settings_lost(earlier, draft)):
            draft.notes.append(
                f"{earlier.reference} had {lost}, and this version does not. To keep all that, use "
                f"`update`; to go back, `revert {earlier.reference}`."
            )
        stored = publish(self._repository, name, draft, message)
        return stored if earlier else self._with_note_on_labels(stored)

    def losses_by_saving(self, name: str, ontology: Ontology) -> builtins.list[str]:
        """What the latest version of that name has, and would no longer have after `save`. Nothing is stored.

        >>> store.losses_by_saving("animals", ontostore.build("examples/more-animals.csv"))[-1][:27]
        'It would remove 14 objects:'
        """
        earlier = latest_version(self._repository, name := checked_name(name))
        return saving.losses_by_saving(ontology, earlier, self._used(name)) if earlier else []

    def _used(self, name: str) -> Used:
        """Before format 3, all that was kept of it is how many rows each version had."""
        catalogue = self._repository.engine.catalogue(name)
        return catalogue.used | Used(
            max((each.header.counts.objects for each in catalogue.slots.values() if each.header), default=0)
        )

    def _with_note_on_labels(self, stored: StoredOntology) -> StoredOntology:
        if (shared := self._repository.shared) and not shared.has_bare_labels:
            stored.notes = [
                *stored.notes,
                "The labels Concept, Object, Attribute and Term are left to you in this database. "
                "Our nodes carry only OntostoreConcept, OntostoreObject, OntostoreAttribute and OntostoreTerm.",
            ]
        return stored

    def get(self, reference: str, *, tag: str | None = None) -> StoredOntology:
        """One stored version or, with a `tag`, the one that was released under that.

        >>> store.get("animals@1").kind
        'lattice'
        """
        if tag is not None:
            if is_numbered(reference):
                raise InputError(f"A tag names a version by itself. Give the name without its number, not {reference}.")
            catalogue, _ = self._repository.resolve(reference)
            reference = str(Address(catalogue.name, tagged(catalogue, tag)))
        return StoredOntology(self._repository, self._repository.get(reference))

    def list(self) -> builtins.list[Listing]:
        """Every name, with the numbers of its versions.

        >>> store.list()
        [Listing(name='animals', versions=[1]), Listing(name='instruments', versions=[1])]
        """
        return [
            Listing(catalogue.name, catalogue.published)
            for catalogue in self._repository.engine.catalogues()
            if catalogue.published
        ]

    def references(self, reference: str) -> builtins.list[str]:
        """The versions that a bare name stands for, as NAME@N, without opening them."""
        catalogue, numbers = self._repository.resolve(reference)
        return [str(Address(catalogue.name, number)) for number in numbers]

    def versions(self, reference: str) -> builtins.list[StoredOntology]:
        """Every version of a bare name, oldest first, or the one that is named.

        >>> [each.reference for each in store.versions("animals")]
        ['animals@1']
        """
        catalogue, numbers = self._repository.resolve(reference)
        return [StoredOntology(self._repository, self._repository.version(catalogue, number)) for number in numbers]

    def add(
        self,
        reference: str,
        source: Rows,
        *,
        filed_in: str | None = None,
        id: str | None = None,
        ignore: Iterable[str] | None = None,
        recipe: RecipeSource = None,
        dry_run: bool = False,
        message: str | None = None,
        link: bool | None = None,
        min_support: int | str | None = None,
        max_concepts: int | None = None,
        **reading: Unpack[FileOptions],
    ) -> Updated:
        """A new version with the rows of a file, a frame, a query or a list of mappings added.

        They are read by the stored recipe. `min_support` and `max_concepts` give a lattice another size.
        `filed_in` is the column that has each row's concepts in a taxonomy, and is remembered. The first rows of an
        imported vocabulary bring their own columns, and `id`, `ignore` and `recipe` say how to read those.
        `dry_run` is as in `update`.

        >>> added = store.add("instruments", "examples/more-instruments.csv")
        >>> added.version, added.drift.unplaced
        (2, {'everything': ['theremin']})
        """
        base, source = self.get(reference), fetched(source, self._repository.engine)
        given = incoming(base, source, "add", reading, filed_in, id, ignore, recipe)
        origin = origin_of("add", source)

        def grown(base: StoredOntology) -> Draft:
            (model, rows), size = given.for_(base), resized(base, min_support, max_concepts)
            draft = with_rows(base, with_added(model, rows, self._used(base.name)), origin, size, extended=model)
            return replace(draft, linking=Linking(self._repository, source, link, added_to=base.model))

        return carried_out(self._repository, base, grown, message, is_numbered(reference), dry_run)

    def update(
        self,
        reference: str,
        source: Rows | None = None,
        *,
        filed_in: str | None = None,
        relearn: bool = False,
        ignore: Iterable[str] | None = None,
        dry_run: bool = False,
        yes: bool = False,
        message: str | None = None,
        link: bool | None = None,
        min_support: int | str | None = None,
        max_concepts: int | None = None,
        **reading: Unpack[FileOptions],
    ) -> Updated:
        """Make the stored rows equal to those of a file, a frame, a list of mappings or, by default, the stored query.

        - `filed_in` is as in `add`.
        - `relearn` also finds the concepts afresh, and keeps the curated ones.
        - `ignore` goes with `relearn`, and drops those columns for good, with the curation that rests on them.
        - `dry_run` stores nothing. The result's `preview` is then the `Diff` that the update would make.
        - `yes` confirms the removal of more than half of the rows, or of such curation. Either otherwise raises
          `InputError`.

        The result is the latest version. Its `changed` says whether it is new, and its `drift` what deserves a look.
        If no row differs and the graph is damaged, it raises `StoreError`.

        >>> store.update("animals", "examples/animals.csv").changed
        False
        """
        base = self.get(reference)
        if source is None or (isinstance(source, Cypher) and source.query is None):
            source = stored_query(self._repository.engine.catalogue(base.name), source)
        source = fetched(source, self._repository.engine)
        linking = Linking(self._repository, source, link)
        if (source := base.model.data if source is None and relearn else source) is None:
            raise InputError(f"Give the rows that {base.name} is to have, or ask to {option('relearn', True)}.")
        ignored = [ignore] if isinstance(ignore, str) else builtins.list(ignore or ())
        if not ignored or base.schema.is_open:
            purpose: Purpose = "relearn" if relearn else "update"
            given, ignored = incoming(base, source, purpose, reading, filed_in, ignore=ignored), []
        elif not relearn:
            raise InputError(f"Without a column, the concepts must be learnt again. Add {option('relearn', True)}.")
        elif filed_in:
            raise InputError(f"Give {option('filed_in')} in one update, and {option('ignore')} in another.")
        else:
            without_columns, ignored = rows_without(base, source, ignored, reading)
            given = Incoming(without_columns)
        origin, own_rows = origin_of("update", source), given.rows is base.model.data

        def updated(base: StoredOntology) -> Draft | StoredOntology:
            (model, rows), used = (base.model, given.rows) if own_rows else given.for_(base), self._used(base.name)
            next_rows = unchanged(model, ignored) if own_rows else made_equal(model, rows, used, ignored)
            if 2 * next_rows.removed > base.counts.objects and not (yes or dry_run):
                raise ConfirmationError(
                    f"This would remove {next_rows.removed:,} of the {base.counts.objects:,} rows of {base.reference}."
                )
            size = resized(base, min_support, max_concepts)
            is_same = size == base.origin.size_options and next_rows.are_those_of(base.model)
            draft = (
                None if is_same and not relearn else with_rows(base, next_rows, origin, size, relearn, ignored, model)
            )
            if draft is None or (is_same and changes_nothing(base, draft)):
                if relearn and not dry_run:
                    latest_among(self._repository, base.name, [reference])
                require_whole_graph(self._repository, base.graph)
                return StoredOntology(self._repository, base.graph, next_rows.notes + base.graph.damage)
            draft.linking = linking
            if columns := listed([repr(name) for name in ignored if name in model.schema.kinds]):
                draft.notes.append(f"Dropped {columns}. Earlier versions keep the values until you drop those.")
            if columns and (lost := listed(builtins.list(map(repr, curation_lost(base.curated, draft.model))))):
                loss = f"Dropping {columns} also drops what you have curated for {lost}."
                if not (yes or dry_run):
                    raise ConfirmationError(loss)
                draft.notes.append(loss)
            return draft

        result = carried_out(self._repository, base, updated, message, is_numbered(reference), dry_run)
        result.notes += () if result.changed or dry_run else linking.apply_to_latest(base.name)
        return result

    def remove(self, reference: str, objects: Iterable[str], *, message: str | None = None) -> StoredOntology:
        """A new version without the named objects.

        >>> store.remove("animals", ["bat", "cow"]).counts.objects
        12
        """
        names = [objects] if isinstance(objects, str) else builtins.list(objects)

        def shrunk(base: StoredOntology) -> Draft:
            return with_rows(base, without(base.model, names), Origin("remove"), base.origin.size_options)

        return publish_after(self._repository, self.get(reference), shrunk, message, pinned=is_numbered(reference))

    def revert(self, reference: str, *, message: str | None = None, dry_run: bool = False) -> StoredOntology:
        """A new version with the rows, concepts, words and stored query of `NAME@N`. The scheme stays as it is.

        Its `notes` list the later words that this drops. With `dry_run`, you get the latest version with those notes.

        >>> _ = store.remove("animals", ["bat"])
        >>> store.revert("animals@1")
        <lattice animals: 41 concepts of 14 objects>
        """
        if not is_numbered(reference):
            raise InputError(f"Say which version to go back to, as in {clean_name(reference)}@1.")
        old = self.get(reference)
        notes = undoing.lost_by_revert(self._repository, old)
        if dry_run:
            (latest := self.get(old.name)).notes = notes
            return latest
        origin = Origin("revert", based_on=(old.reference,), size_options=old.origin.size_options)
        draft = Draft(old.model, origin, notes, brought=old.curated.curation, exact=True)
        draft.linking = Linking(self._repository, back_to=old.version)
        return publish(self._repository, old.name, draft, message)

    def log(self, reference: str, concept: str | None = None, *, full: bool = False) -> builtins.list[Logged]:
        """The changes of an ontology or of one `concept`, which may be retired; the latest first.

        Each has its `number`, `author`, `time`, `message`, `command` and `version`, and its `edits` with what `was`
        there and what is `now`. Without `full` or a concept, those are the first 40 of its `edit_count`.

        >>> _ = store.curate("instruments").edit("drumhead", label="drums", message="As players say")
        >>> [(change.number, change.command, change.message) for change in store.log("instruments")]
        [(2, 'curate edit', 'As players say'), (1, 'taxonomy', None)]
        """
        return history.log(self._repository, reference, concept, full)

    def undo(
        self, reference: str, number: int | None = None, *, message: str | None = None, dry_run: bool = False
    ) -> Undone:
        """Take back the change of that `number` in the log, or else the last, by a new change. Later work stays.

        The result has the `changes` as a `Diff`, and the `version`. It raises `InputError` if later work depends on it.

        >>> _ = store.curate("instruments").edit("drumhead", label="drums")
        >>> store.undo("instruments").changes.curated[0].was
        ['drums']
        """
        return undoing.undo(self._repository, reference, number, message, dry_run)

    def release(
        self,
        reference: str,
        tag: str,
        *,
        after: int | None = None,
        yes: bool = False,
        message: str | None = None,
        dry_run: bool = False,
    ) -> StoredOntology:
        """Freeze the latest version under a tag. Its exports never change, and later edits go to the next version.

        Circles and clashing labels raise `InputError`, unless `yes` confirms them. Its `notes` have other findings.
        `after` is the number of the last change that you have seen. If there is a later one, it raises `InputError`.

        >>> store.release("instruments", "1.0").tag
        '1.0'
        """
        return releasing.release(self._repository, reference, tag, message, yes, dry_run, after)

    def curate(self, reference: str) -> Curator:
        """A `Curator`, which edits an ontology's words and a taxonomy's rules.

        >>> store.curate("instruments").edit("drumhead", label="drums").concept.label
        'drums'
        """
        return Curator(self._repository, reference)

    def merge(
        self,
        first: str,
        second: str,
        *,
        name: str,
        message: str | None = None,
        min_support: int | str | None = None,
        max_concepts: int | None = None,
    ) -> StoredOntology:
        """Join two ontologies of one kind as the next version of `name`.

        Objects of one name are one object. It raises `InputError` if the two sides give one of them different values.

        >>> _ = store.save("shore", ontostore.build("examples/more-animals.csv"))
        >>> store.merge("animals", "shore", name="all").counts.objects
        16
        """
        name = checked_name(name)

        def joined(latest: StoredOntology | None) -> Draft:
            ours, theirs = (
                latest if latest and clean_name(each) == name else self.get(each) for each in (first, second)
            )
            size = resized(ours, min_support, max_concepts)
            if ours.model.table and theirs.model.table:
                refuse_returning_text((ours.reference, theirs.reference), (ours.model.schema, theirs.model.schema))
            model = inheriting(ours.curated, merged(ours.curated, theirs.curated, size, self._used(name)))[0]
            model, successors = with_lasting_ids(model, latest)
            (own, lost), (other, also_lost) = (carried(each.curated, model) for each in (ours, theirs))
            origin = Origin("merge", based_on=(ours.reference, theirs.reference), size_options=size)
            return Draft(
                model,
                origin,
                lost + also_lost,
                Curation(own.terms + other.terms, erased=other.erased | own.erased),
                successors=successors,
            )

        if name in map(clean_name, (first, second)):
            return publish_after(self._repository, self.get(name), joined, message)
        return publish(self._repository, name, joined(latest_version(self._repository, name)), message)

    def compared(
        self, earlier: str, later: str | None = None, *, from_tag: str | None = None, to_tag: str | None = None
    ) -> tuple[StoredOntology, StoredOntology]:
        """The two versions that `diff` compares."""
        if later is None and from_tag is None and to_tag is None:
            raise InputError(f"Name two versions, or give the tag of a release with {option('from_tag')}.")
        after = self.get(later or earlier, tag=to_tag)
        if later is None and from_tag is None:
            released = self._repository.engine.catalogue(after.name).released
            if not (number := max((each for each in released if each < after.version), default=None)):
                raise InputError(
                    f"{to_tag!r} is the first release of {after.name}, so there is none to compare it with."
                )
            earlier = str(Address(after.name, number))
        return self.get(earlier, tag=from_tag), after

    def diff(
        self, earlier: str, later: str | None = None, *, from_tag: str | None = None, to_tag: str | None = None
    ) -> Diff:
        """What changed between two versions: concepts, objects, words, rules and the scheme.

        With tags, one name is enough. `to_tag` is by default the latest version, and `from_tag` the release before.

        >>> _ = store.add("animals", "examples/more-animals.csv")
        >>> store.diff("animals@1", "animals@2").objects_added
        ['crab', 'gull']
        """
        before, after = self.compared(earlier, later, from_tag=from_tag, to_tag=to_tag)
        return before.diff(after)

    def rows(self, query: Cypher) -> Result:
        """Run a query now, by default on this store. The result can stand for a table any number of times."""
        return fetched(query, self._repository.engine)

    def cypher(self, name: str, *, link: bool = False, rules: bool = False) -> str:
        """The query that classifies the parameter `$row` in the latest version of `$name`, from any Neo4j driver.

        - `link` gives one that classifies the nodes with the element ids `$ids`, and links them to their concepts.
        - `rules` gives a taxonomy's present rules instead, as one plain expression about a `node`.

        Only `rules` works with a store in a folder.

        >>> query = store.cypher("instruments")  # doctest: +SKIP
        >>> driver.execute_query(query, name="instruments", row={"action": "blown"})  # doctest: +SKIP
        """
        latest, shared = self.get(name), self._repository.shared
        if rules and link:
            raise InputError(f"Give {option('link', True)} or {option('rules', True)}, and not both.")
        if rules:
            from ontostore.export.rules.cypher import expression

            return expression(latest.curated)
        if is_numbered(name):
            raise InputError(f"The query always asks the latest version. Give the bare name, {latest.name}.")
        if shared is None:
            raise InputError(
                f"The query is for Neo4j, and the store {self.location} is a folder. "
                "Move the ontology to a Neo4j store with `dump` and `restore`."
            )
        if not shared.has_lookup(latest.graph.address, current=link or latest.graph.has_outline):
            raise InputError(f"{latest.reference} was stored by an older release. Run `migrate` first.")
        if refusal := shared.refusal(latest.graph.address):
            raise InputError(f"No query can classify in {latest.reference}: {refusal}.")
        return printed_query(latest.kind, link)

    def _numbers_by_name(self, references: Iterable[str]) -> dict[str, builtins.list[int]]:
        chosen: dict[str, builtins.list[int]] = {}
        for catalogue, numbers in map(self._repository.resolve, references):
            chosen.setdefault(catalogue.name, []).extend(numbers)
        return chosen

    def users_edges(self, *references: str) -> int:
        """How many edges that you drew would be lost by dropping those versions. Links do not count."""
        return sum(lost_edges(self._repository, *each) for each in self._numbers_by_name(references).items())

    def losses(self, *references: str) -> builtins.list[str]:
        """What of yours would go with those versions: a sentence each for releases, edges that you drew, and words.

        >>> _ = store.curate("instruments").edit("drumhead", label="drums")
        >>> store.losses("instruments@1")
        ["It also discards the words written for 1 concept: 'drums'."]
        """
        # Whoever drops a bare name means its words too.
        chosen = self._numbers_by_name(filter(is_numbered, references))
        words = [repr(label) for each in chosen.items() for label in lost_words(self._repository, *each)]
        edges = self.users_edges(*references)
        tags = [
            repr(release.tag)
            for name, numbers in self._numbers_by_name(references).items()
            for number, release in self._repository.engine.catalogue(name).released.items()
            if number in numbers
        ]
        return [
            *[f"It takes the release{'s' * (len(tags) > 1)} {listed(tags)} with it."] * bool(tags),
            *[f"It also deletes {counted(edges, 'edge')} of yours."] * bool(edges),
            *[f"It also discards the words written for {counted(len(words), 'concept')}: {listed(words)}."]
            * bool(words),
        ]

    def spare_releases(self, *references: str) -> None:
        for name, numbers in self._numbers_by_name(references).items():
            refuse_releases(self._repository.engine.catalogue(name), numbers)

    def drop(self, *references: str, yes: bool = False, releases: bool = False) -> builtins.list[str]:
        """Remove versions for good; a bare name is all of its versions. Returns what was dropped, as NAME@N.

        If there are `losses`, it raises `InputError` and drops nothing, unless `yes` says that you know. A release
        goes only with `releases` as well.

        >>> store.drop("animals")
        ['animals@1']
        """
        if not releases:
            self.spare_releases(*references)
        if not yes and (losses := self.losses(*references)):
            raise ConfirmationError(" ".join([f"Dropping {listed(references)} cannot be undone.", *losses]))
        dropped = []
        for name, numbers in self._numbers_by_name(references).items():
            goes_back = self._repository.engine.catalogue(name).published[-1] in numbers
            dropped += drop_versions(self._repository, name, numbers, releases)
            if goes_back:
                link_again(self._repository, name)
        return builtins.list(map(str, dropped))

    def archive(self, name: str, *, keep: int = 1) -> builtins.list[str]:
        """Remove the graphs of all but the latest `keep` versions. Returns those that it archived, as NAME@N.

        Their compressed copies stay. A version that has edges of yours keeps its graph, with a warning.

        >>> _ = store.remove("animals", ["bat"])
        >>> store.archive("animals", keep=1)
        ['animals@1']
        """
        if keep < 1 or split_reference(name)[1] is not None:
            raise InputError(f"Give a name without a version, and {option('keep')} at least the latest version.")
        archived, spared = self._repository.archive(self._repository.resolve(name)[0].name, keep)
        for address in spared:
            warn(f"{address} was not archived, because edges of yours lead to its nodes.", stacklevel=2)
        return list(map(str, archived))

    def dump(self, reference: str, path: FilePath) -> builtins.list[int]:
        """Write a version, or all versions of a bare name, to a file that any store can restore. Returns their numbers.

        >>> store.dump("animals", "animals.dump")
        [1]
        """
        spare_inputs(path, (each.origin for each in self.versions(split_reference(reference)[0])))
        return write_dump(self._repository, reference, path)

    def restore(self, path: FilePath, *, name: str | None = None) -> builtins.list[StoredOntology]:
        """Store a dump's versions under their own numbers, and under their own name or `name`.

        Nothing is ever overwritten: a number that means something else here raises `InputError`.

        >>> _ = store.dump("animals", "animals.dump")
        >>> store.restore("animals.dump", name="copy")
        [<lattice copy: 41 concepts of 14 objects>]
        """
        first, *rest = (StoredOntology(self._repository, each) for each in restore_dump(self._repository, path, name))
        return [self._with_note_on_labels(first), *rest]

    def check(self, reference: str | None = None, *, repair: bool = False) -> Report:
        """Verify the counts, hashes and order of everything, or of one ontology. Damage is reported, not raised.

        `repair` rebuilds each damaged graph from its copy, in place, so that your edges and links stay. The report
        then lists what it `repaired`, and its `problems` are those that remain.

        >>> store.check("animals")
        Report(checked=['animals@1'], problems=[])
        """
        if not repair:
            return check_store(self._repository, reference)
        report = repair_store(self._repository, reference)
        for name in {split_reference(problem.where)[0] for problem in report.repaired}:
            link_again(self._repository, name)  # Links went with any node of ours that was deleted.
        return report

    def migrate(self, *, bare_labels: bool | None = None) -> builtins.list[str]:
        """Bring the store up to date now, rather than at the first write. Returns the migrations that it applied.

        In Neo4j, `bare_labels=False` takes labels such as `Concept` off our nodes for good, and True puts them back.

        >>> store.migrate()
        []
        """
        shared = self._repository.shared
        if bare_labels is not None and shared is None:
            raise InputError(f"{option('bare_labels', bare_labels)} is for Neo4j, and {self.location} is a folder.")
        applied = self._repository.migrate()
        if shared and bare_labels is not None:
            shared.switch_labels(bare_labels)
        self._repository.catch_up()
        return applied

    def close(self) -> None:
        """Release the store's files or connections, as the end of a `with` block does.

        >>> store.close()
        """
        self._repository.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<store {self.location}>"
