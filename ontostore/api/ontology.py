"""An ontology of any kind, in memory."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self, Unpack
from warnings import warn

from ontostore import export
from ontostore.api.cypher import Result
from ontostore.api.origin import spare_inputs
from ontostore.api.pictures import diagram_of, to_svg
from ontostore.api.questions import FilePath, Questions
from ontostore.draw import format_of
from ontostore.errors import InputError, option
from ontostore.evolve.diff import diff
from ontostore.evolve.holdout import holdout
from ontostore.evolve.mappings import as_sssom, delimiter_for
from ontostore.export import frames
from ontostore.export.formats import checked_syntax, default_form
from ontostore.export.outline import Outline
from ontostore.files import replacing
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.implications import Rules, rules
from ontostore.kinds import kind_named
from ontostore.model.answers import Bounds, Classification, Concept, Counts, Coverage, Diff, Holdout, Overlap, Reducts
from ontostore.model.curation import Curation
from ontostore.model.findings import Match, Review
from ontostore.model.history import Logged, Release
from ontostore.model.publication import About, Publication, Scheme, checked_scheme
from ontostore.model.table import Schema
from ontostore.model.version import Origin
from ontostore.text.formatting import counted

if TYPE_CHECKING:
    from networkx import DiGraph
    from pandas import DataFrame
    from rdflib import Graph


class Ontology(Questions):
    """An ontology of any kind, in memory. `Store.save` gives it a name and a graph.

    Its `notes` say how the input was read. In Jupyter it shows its diagram.
    """

    name = "ontology"
    query_result: Result | None = None  # that it was made from, whose nodes `Store.save` can link

    def __init__(
        self, model: Hierarchy, origin: Origin, notes: Sequence[str] = (), curation: Curation | None = None
    ) -> None:
        self._model, self.origin, self._curation = model, origin, curation or Curation()
        self.notes = list(dict.fromkeys(notes))  # how the input was read, and what else its maker should know

    def read_from(self, source: object) -> Self:
        self.query_result = source if isinstance(source, Result) else None
        return self

    @property
    def model(self) -> Hierarchy:
        return self._model

    @property
    def curated(self) -> Curated[Hierarchy]:
        return Curated(self.model, self._curation)

    @property
    def kind(self) -> str:
        """One of "taxonomy", "lattice" and "approximate"."""
        return self.model.kind

    @property
    def counts(self) -> Counts:
        """How many `objects`, `attributes`, `concepts` and `covers` it has."""
        return self.model.counts

    @property
    def names(self) -> dict[str, dict[str, str]]:
        """The labels that curators or an imported source gave, by concept id and language tag."""
        words = self.curated.all_words
        return {
            id: {tag: texts[0] for tag, texts in own["label"].items()} for id, own in words.items() if "label" in own
        }

    @property
    def attributes(self) -> Sequence[str]:
        """The names of what an object can have."""
        return self.model.attributes

    @property
    def schema(self) -> Schema:
        return self.model.schema

    @property
    def labels(self) -> list[str]:
        """Every concept's label, in order."""
        return self.curated.labels

    @property
    def concepts(self) -> list[Concept]:
        """Every concept with all its members, from the top down."""
        return list(self.iter_concepts())

    @property
    def covers(self) -> list[tuple[str, str]]:
        """Every cover, as the ids of the child and the parent."""
        return self.model.covers

    def iter_concepts(self) -> Iterator[Concept]:
        """`concepts`, one at a time, for a lattice whose members would not all fit in memory.

        >>> next(animals.iter_concepts()).label
        'everything'
        """
        return self.curated.with_members()

    def diff(self, later: "Ontology") -> Diff:
        """What changed from this ontology to a later one of the same kind.

        >>> later = store.add("animals", "examples/more-animals.csv")
        >>> [concept.label for concept in animals.diff(later).for_reading().added]
        ['covering=shell']
        """
        return diff(self.curated, later.curated)

    def bounds(self, objects: Iterable[str]) -> Bounds:
        """The most specific concepts that include some objects (`msc`), and the most general ones within them (`mgc`).

        >>> [concept.label for concept in instruments.bounds(["violin", "harp"]).msc]
        ['strings']
        """
        return self.curated.bounds(objects)

    def overlaps(self, concepts: Iterable[str] | None = None) -> list[Overlap]:
        """Each two concepts that may hold the same objects although neither lies below the other, the widest first.

        `concepts` are ids or labels. By default they are an approximate ontology's label values, or else its most
        specific concepts.

        >>> fruit = ontostore.approximate("examples/fruit.csv", label="kind")
        >>> [sorted(concept.label for concept in overlap.concepts) for overlap in fruit.overlaps()]
        [['apple', 'pear']]
        """
        return self.curated.overlaps(None if concepts is None else sorted(set(map(self.curated.number_of, concepts))))

    def holdout(self, share: float = 0.3) -> Holdout:
        """How well the label of a `share` of the rows is predicted, when the ontology is learnt from the others.

        Where objects are filed, it tests the first suggestion instead. With neither, it raises `InputError`.

        >>> score = ontostore.taxonomy("examples/fruit.csv", label="kind").holdout(0.3)
        >>> score.accuracy > score.baseline
        True
        """
        return holdout(self.curated, share, self.origin.size_options)

    def review(self) -> Review:
        """What deserves a curator's look: objects that seem `misfiled` or are `unfiled`, and faults of the concepts.

        >>> shop = ontostore.import_("examples/shop.csv", filed_in="category")
        >>> shop.review().misfiled[0].object
        'Copper watering can'
        """
        from ontostore.advice.review import review

        return review(self.curated)

    def match(self, other: "Ontology", path: FilePath | BinaryIO | None = None) -> list[Match]:
        """Suggested matches from its concepts to those of an ontology of any kind, the likeliest first.

        With a `path`, they are also written as an SSSOM table, which `Curator.import_` takes.

        >>> shop = ontostore.import_("examples/shop.csv", filed_in="category")
        >>> best = shop.match(ontostore.import_("examples/garden.ttl"))[0]
        >>> best.subject_label, best.predicate_id
        ('Plants', 'skos:exactMatch')
        """
        from ontostore.advice.matching import matches

        delimiter = delimiter_for(Path(path).suffix if isinstance(path, str | os.PathLike) else ".tsv")
        ours, theirs = self.curated, other.curated
        found = matches(ours, theirs)
        if path is not None:
            self._send(path, map(str.encode, as_sssom(found, ours, theirs, delimiter)))
        return found

    def rules(
        self,
        *,
        min_confidence: float | None = None,
        min_support: int | str | None = None,
        max_rules: int | None = None,
        time_limit: float | None = None,
        then: str | None = None,
    ) -> Rules:
        """The implications that hold in the rows or, with `min_confidence`, the association rules that mostly do.

        - `min_support` is the least number of objects that a rule must hold for, or a share such as `"5%"`.
        - `then` asks only for a few short rules that conclude the values of that column, which may be the label.
        - Past `max_rules` rules or `time_limit` seconds, it raises `TooLargeError`.

        If none of those limits is given and the rules are too many, it lists the commonest, and warns. The list's
        `min_support` is then the support that it chose.

        >>> [(rule.premise, rule.conclusion) for rule in animals.rules(min_support=5)]
        [(['covering=fur'], ['gives_milk'])]
        """
        found = rules(self.model, min_confidence, min_support, max_rules, time_limit, then)
        for note in found.notes:
            warn(note, stacklevel=2)
        return found

    def coverage(self, path: FilePath | BinaryIO | None = None) -> Coverage:
        """Each object's factors, and the crosses that those leave over. With a `path`, it is also written as CSV.

        >>> ontostore.factors("examples/permissions.csv", cover=0.98).coverage().left_over
        {'u07': ['approve payments']}
        """
        from ontostore.api.coverage import coverage_of, coverage_table

        found = coverage_of(self.model)
        if path is not None:
            self._send(path, [coverage_table(found, self.curated)])
        return found

    def reducts(self, *, rows: bool = False, max_reducts: int = 20, time_limit: float = 10) -> Reducts:
        """The `core`, and the smallest sets of columns that tell the labels apart as well as all columns do.

        Without a label column, or with `rows`, they tell the rows apart. After `time_limit` seconds it gives a small
        set, and `smallest` is false.

        >>> found = instruments.reducts()
        >>> len(found.losses), len(found.core), "bellows" in found.core
        (11, 10, False)
        """
        from ontostore.implications.reducts import reducts

        return reducts(self.model, rows, max_reducts, time_limit)

    @property
    def scheme(self) -> Scheme:
        """What `Curator.scheme` has stored, by its keywords."""
        return dict(self.curated.curation.scheme)

    def outline(self, publication: Publication) -> Outline:
        return Outline(self.curated, publication)

    def to_rdflib(
        self, form: str | None = None, *, individuals: bool = True, text: bool = False, **about: Unpack[About]
    ) -> "Graph":
        """The "owl" or "skos" form, as an rdflib graph. The other arguments are those of `export`.

        >>> from rdflib import SKOS
        >>> len(list(instruments.to_rdflib("skos").subjects(SKOS.topConceptOf)))
        5
        """
        publication = Publication(self.name, checked_scheme(about), individuals, text)
        return export.to_graph(self.outline(publication), form or default_form("ttl", self.model))

    def export(
        self,
        path: FilePath | BinaryIO,
        form: str | None = None,
        *,
        format: str | None = None,
        individuals: bool | None = None,
        text: bool = False,
        draft: bool = False,
        authors: bool = False,
        **about: Unpack[About],
    ) -> str:
        """Write the "owl", "skos" or "csv" form, in the syntax that `format` or the extension names; or a "site".

        RDF is by default OWL, or SKOS if that is what was imported. It returns a sentence on what it wrote.

        - `base_iri`, `title`, `description`, `creator` and `licence` take the place of the stored `scheme`'s.
        - `lang` is the language of a spreadsheet and of a site's first pages. It is also that of the words that have
          none, unless their language is known.
        - `individuals` says whether the objects are in it. By default a file has them, and a site does not.
        - `text=True` gives the objects their columns of text, which are otherwise left out, since they may be private.
        - A site is a folder of pages. It shows the latest release up to this version or, with `draft`, this version.
          With `authors`, its release notes say who made the changes. An open file gets it as a ZIP archive.

        A file appears whole or not at all. It raises `InputError` rather than replace a file that it was made from, or
        a folder that is not a site.

        >>> instruments.export("instruments.ttl", "skos", base_iri="https://example.org/instruments/")
        'Wrote instruments@1 to instruments.ttl as SKOS: 14 concepts.'
        """
        is_site, is_file = (form or "").lower() == "site", isinstance(path, str | os.PathLike)
        publication = Publication(
            self.name, checked_scheme(about), not is_site if individuals is None else individuals, text
        )
        if is_site:
            if format:
                raise InputError(f"A site has files in several formats. Give no {option('format')}.")
            return self._write_site(
                Path(path) if isinstance(path, str | os.PathLike) else path, publication, draft, authors
            )
        if draft or authors:
            raise InputError(f"{option('draft' if draft else 'authors', True)} is for the form site. Leave it out.")
        usual = "csv" if (form or "").lower() == "csv" else "ttl"
        syntax = format or (Path(str(path)).suffix if is_file else usual)
        checked_syntax(form := form or default_form(syntax, self.model), syntax)
        self._send(path, export.document(outline := self.outline(publication), form, syntax))
        bottom = ", without the empty bottom" * bool(self.model.empty_bottom)
        where = f"{self.curated.reference or self.name}{f' to {path}' * is_file}"
        return f"Wrote {where} as {form.upper()}: {counted(outline.count, 'concept')}{bottom}."

    def _releases(self) -> list[tuple["Ontology", Release]]:
        """Up to this version, the oldest first."""
        return []

    def _changes(self) -> list[Logged]:
        return []

    def _write_site(self, target: Path | BinaryIO, publication: Publication, draft: bool, authors: bool) -> str:
        from ontostore.export.site import Issue, write_site

        releases = self._releases()
        issues = [Issue(partial(each.outline, publication), release) for each, release in releases]
        is_released = bool(releases) and releases[-1][0].curated.reference == self.curated.reference
        if not releases or (draft and not is_released):
            issues.append(Issue(partial(self.outline, publication), None))
        wrote = write_site(target, issues, self._changes() if authors else [])
        if is_released or not issues[-1].release:
            return wrote
        return f"{wrote}\nIt lacks the changes since that release. {option('draft', True)} shows those."

    def draw(
        self,
        path: FilePath,
        *,
        around: str | None = None,
        levels: int | None = None,
        max_concepts: int | None = None,
        max_names: int | None = None,
        stable: bool = False,
        mark: Classification | None = None,
        since: "Ontology | None" = None,
        title: str | None = None,
    ) -> str:
        """Write a diagram as SVG, PNG or DOT, and return its caption.

        - `around` is a concept to draw with its neighbours, up to `levels` steps away.
        - `max_concepts` limits the concepts that are drawn, and `max_names` the names at each.
        - `stable` chooses a lattice's most stable concepts, and not its largest.
        - `mark` shows where a classified object lands, and `since` what has changed since an earlier version.

        >>> instruments.draw("instruments.svg")
        'A taxonomy of 137 objects. It has 14 concepts.'
        """
        encoded = format_of(path)
        earlier = since.curated if since else None
        diagram = diagram_of(self.curated, around, levels, max_concepts, max_names, mark, earlier, title, stable)
        self.write(path, [encoded(diagram)])
        return " ".join(diagram.caption)

    def sql(self, table: str, dialect: str = "duckdb", *, prediction: bool = True) -> str:
        """A taxonomy as one SELECT, which adds `concept_ids` and `concept_labels` to each row of a table.

        With a label column it adds the `prediction` too. `dialect` is "duckdb", "postgres", "spark" or another that
        sqlglot knows. It raises `InputError` for any other kind of ontology.

        >>> import duckdb
        >>> new = duckdb.read_csv("examples/more-instruments.csv")
        >>> duckdb.sql(instruments.sql("new")).select("concept_labels").fetchall()
        [(['free reed'],), (['bowed'],), (['everything'],)]
        """
        from ontostore.export.rules.sql import select

        forecast = kind_named(self.kind).forecast
        return select(self.curated, forecast(self.model) if forecast and prediction else None, table, dialect)

    def to_dataframe(self) -> "DataFrame":
        """A pandas frame with a row for each concept, from the top down, indexed by id.

        >>> instruments.to_dataframe()["label"].head(3).tolist()
        ['everything', 'strings', 'plucked']
        """
        return frames.to_dataframe(self.curated)

    def to_networkx(self) -> "DiGraph":
        """A networkx DiGraph whose nodes are ids. Each edge is a cover, from child to parent.

        >>> animals.to_networkx().number_of_edges()
        87
        """
        return frames.to_networkx(self.curated, self.name)

    def write(self, path: FilePath, pieces: Iterable[bytes]) -> None:
        spare_inputs(path, self._origins())
        with replacing(path) as stream:
            stream.writelines(pieces)

    def _origins(self) -> Iterator[Origin]:
        yield self.origin

    def _repr_svg_(self) -> str:
        return to_svg(diagram_of(self.curated))

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}: {self.counts.concepts:,} concepts of {self.counts.objects:,} objects>"
