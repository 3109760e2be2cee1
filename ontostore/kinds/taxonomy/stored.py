"""A taxonomy in a store: its graph, its part of the neutral copy, and what must hold of it."""

from collections.abc import Iterator
from typing import cast

import numpy as np
from msgspec import Struct, json
from msgspec.structs import asdict

from ontostore.classify.holding import counts_of
from ontostore.conditions.lookup import attribute_tests
from ontostore.conditions.rules import Rule
from ontostore.hierarchy.capabilities import rules_by_id
from ontostore.kind import Packed, Unpacker
from ontostore.kinds.taxonomy.made.model import AnyTaxonomy, MadeTaxonomy, parts_of
from ontostore.kinds.taxonomy.made.register import Register
from ontostore.kinds.taxonomy.made.stated import Stated
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.kinds.taxonomy.order import parents_of
from ontostore.kinds.taxonomy.typical import Typical
from ontostore.model.calibration import Calibration
from ontostore.model.curation import Id
from ontostore.model.graph import Edges, Graph, Lists, Nodes, Property, ancestry
from ontostore.model.lookup import Lookup
from ontostore.model.sets import Array, Sets, reversed_matches, within
from ontostore.model.vocabulary import Entry, Vocabulary


class _About(Struct, omit_defaults=True):
    rules: list[Rule]
    ids: list[Id]
    labels: list[str]
    typical: list[Typical]
    own: tuple[Rule, ...] = ()
    retired: tuple[Rule, ...] = ()
    calibration: Calibration | None = None
    changed: int = 0


class _Made(Struct, omit_defaults=True):
    stated: Stated = Stated()
    circles: list[list[int]] = []


class _All(_About, omit_defaults=True):
    made: _Made | None = None


def pack(model: AnyTaxonomy) -> Packed:
    rules, vocabulary, stated = parts_of(model)
    about = _All(**{name: getattr(rules, name) for name in _About.__struct_fields__})
    arrays = {"sizes": rules.sizes, "parents": rules.parents, **(vocabulary.parts if vocabulary else {})}
    if isinstance(model, MadeTaxonomy):
        about.made = _Made(stated, model.circles)
        arrays |= {"places": model.places, "all_parents": model.parents, "all_sizes": model.sizes}
    return about, cast(dict[str, Array], arrays)


def unpack(copy: Unpacker) -> AnyTaxonomy:
    if copy.table is None:
        raise ValueError("a taxonomy without rows")
    about = asdict(copy.about(_All))
    made: _Made | None = about.pop("made")
    rules = Taxonomy(copy.table, copy.recipe, parents=copy.sets("parents"), sizes=copy.array("sizes"), **about)
    if made is None:
        return rules
    parts = rules, Vocabulary(copy.parts) if copy.parts else None, made.stated
    order = copy.array("places").astype(np.int64), copy.sets("all_parents"), made.circles
    return MadeTaxonomy(*parts, Register(*parts), *order, copy.array("all_sizes"))


def shapes(whole: AnyTaxonomy) -> Iterator[tuple[str, bool]]:
    model, vocabulary, _ = parts_of(whole)
    if isinstance(whole, MadeTaxonomy):
        yield "places", within(whole.places, len(whole.parents), 0, len(whole.known.ids))
    if vocabulary:
        count, _ = len(vocabulary), vocabulary.triples  # Reading them shows any damage.
        yield "vocabulary", len(vocabulary.labels) == len(vocabulary.lines) == count == len(vocabulary.places)
        yield "stated parents", vocabulary.parents.fits(count, count)
    objects, concepts = len(model.objects), len(model.parents)
    yield "rules", len(set(model.rules)) == len(model.rules) == concepts
    yield "ids", len(set(model.ids)) == len(model.ids) == len(model.labels) == concepts
    yield "sizes", within(model.sizes, concepts, 0, objects + 1)
    examples = [example for typical in model.typical for example in typical.examples]
    yield "typical", len(model.typical) == concepts and within(np.array(examples), len(examples), 0, objects)


def order_flaws(whole: AnyTaxonomy) -> Iterator[str]:
    model = parts_of(whole)[0]
    if model.rules[0] or parents_of(model.rules) != model.parents:
        yield "its covers do not follow from its rules"
    elif (counts_of(model.holds) != model.sizes).any():
        yield "its members are not the rows that meet its rules"
    elif isinstance(whole, MadeTaxonomy):
        afresh = MadeTaxonomy.of(*parts_of(whole))
        if not np.array_equal(afresh.places, whole.places) or afresh.parents != whole.parents:
            yield "its covers do not follow from what is stated"
        elif not np.array_equal(afresh.sizes, whole.sizes):
            yield "its members are not the objects that are filed in it"


def _concepts(model: AnyTaxonomy) -> Nodes:
    without_rule = np.setdiff1d(np.arange(len(model.ids)), model.ruled)
    needs = Sets(model.intents.offsets, model.intents.members + 1) | Sets.from_keys(without_rule << 32, len(model.ids))
    properties: dict[str, Property] = {
        "id": model.ids,
        "label": model.labels,
        "size": model.sizes,
        "intent": Lists(model.intents, model.attributes),
        "needs": Lists(Sets(needs.offsets, needs.members - 1)),
        "above": ancestry(model.parents),
    }
    if isinstance(model, MadeTaxonomy) and (vocabulary := model.vocabulary):
        lines, places = vocabulary.lines, model.places.tolist()
        properties["imported"] = [
            (lines[place] if place < len(lines) else json.encode(Entry(model.own_iri(id)))).decode()
            for id, place in zip(model.ids, places, strict=True)
        ]
    return Nodes("Concept", len(model.ids), properties)


def outline(model: AnyTaxonomy) -> Graph:
    attributes = Nodes("Attribute", len(model.attributes), {"name": model.attributes})
    return Graph((_concepts(model), attributes), (Edges("SUBCONCEPT_OF", "Concept", "Concept", model.parents),))


def graph(model: AnyTaxonomy) -> Graph:
    part, objects = outline(model), model.objects
    return Graph(
        (*part.nodes, Nodes("Object", len(objects), {"name": objects}, lasting=objects)),
        (
            *part.edges,
            Edges("INSTANCE_OF", "Object", "Concept", model.homes),
            Edges("POSSIBLY_IN", "Object", "Concept", model.possible_homes),
        ),
    )


def lookup(model: AnyTaxonomy) -> Lookup:
    """With the concepts that have rules as they are in this version. The graph's may change under a running query."""
    chosen = np.sort(model.ruled)
    places, above = reversed_matches(chosen, len(model.parents)), Sets.singles(chosen).with_reached(model.parents)
    above = above.keeping(places[above.members] >= 0).renumbered(places)
    intents, keys = model.intents.take(chosen), ("id", "label", "size", "intent", "needs", "above")
    columns = *model.names_at(chosen), model.sizes[chosen].tolist(), intents.lists(model.attributes), intents.lists()
    points = [dict(zip(keys, values, strict=True)) for values in zip(*columns, above.lists(), strict=True)]
    ruled = rules_by_id(model)
    points = [each | dict(zip(("rule", "definition"), ruled[each["id"]], strict=True)) for each in points]
    return Lookup(columns=attribute_tests(model.meanings), points=points)
