"""Classifying in a lattice. The database finds the concepts; this reads the question and explains the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from ontostore.api.ontology import EXAMPLES
from ontostore.errors import InputError, not_found
from ontostore.model.answers import Classification, Matching
from ontostore.model.context import Context, bits_of
from ontostore.model.lattice import Lattice
from ontostore.model.names import as_typed, clean_name
from ontostore.model.table import Column, Schema, Table

if TYPE_CHECKING:
    from ontostore.api.stored import StoredOntology

# A prediction is sure when this share of at least this many voters agree.
_SURE_SHARE = 0.9
_SURE_VOTERS = 5


@dataclass(frozen=True)
class _Question:
    name: str
    has: list[int]
    left_out: list[str] = field(default_factory=list)
    unseen: dict[str, str] = field(default_factory=dict)


def lattice_in(stored: "StoredOntology", question: str) -> Lattice:
    model = stored.model
    if not isinstance(model, Lattice):
        raise InputError(
            f"{question} needs a lattice, and {stored.reference} is an approximate ontology. "
            "Use `classify` with --row or --neighbours."
        )
    return model


def attribute_numbers(known: Sequence[str], names: Sequence[str]) -> list[int]:
    numbers = {as_typed(name): number for number, name in enumerate(known)}
    numbers |= {name: number for number, name in enumerate(known)}
    cleaned = [clean_name(str(name)) for name in names]
    for name in cleaned:
        if name not in numbers:
            raise not_found("attribute", name, known)
    return [numbers[name] for name in cleaned]


def as_table(rows: Context | Table, schema: Schema) -> Table:
    """A context's attributes as columns of crosses, for an ontology that was made from a table."""
    if isinstance(rows, Table):
        return rows
    crosses = [column.name for column in schema.columns if column.kind == "cross"]
    numbers = np.array(attribute_numbers(crosses, rows.attributes), np.int32)
    matrix = rows.rows.renumbered(numbers).to_dense(len(crosses)).astype(np.int32)
    columns = tuple(Column(name, "cross", matrix[:, place]) for place, name in enumerate(crosses))
    return Table(rows.objects, columns, schema, numbered=rows.numbered)


def classify_attributes(stored: "StoredOntology", names: list[str]) -> Classification:
    lattice = lattice_in(stored, "--has")
    has = sorted(set(attribute_numbers(lattice.context.attributes, names)))
    left_out = []
    if lattice.scaling:
        attributes = lattice.scaling.attributes
        given = {attributes[number].column for number in has}
        valued = dict.fromkeys(each.column for each in attributes if each.test not in ("cross", "tag"))
        left_out = [column for column in valued if column not in given]
    return _answers(stored, lattice, [_Question("1", has, left_out)])[0]


def classify_stored(stored: "StoredOntology", name: str) -> Classification:
    lattice = lattice_in(stored, "--object")
    name = clean_name(name)
    if name not in lattice.objects:
        raise not_found("object", name, lattice.objects)
    return _answers(stored, lattice, [_Question(name, lattice.context.rows[lattice.objects.index(name)].tolist())])[0]


def classify_rows(stored: "StoredOntology", rows: Context | Table) -> list[Classification]:
    lattice = lattice_in(stored, "Classifying")
    if isinstance(rows, Context):
        numbers = np.array(attribute_numbers(lattice.context.attributes, rows.attributes), np.int32)
        lists = rows.rows.renumbered(numbers).lists()
        return _answers(stored, lattice, [_Question(name, has) for name, has in zip(rows.objects, lists, strict=True)])

    from ontostore.prepare import apply_scaling, unseen_values

    scaling = lattice.scaling or lattice.context.scaling
    lists = apply_scaling(rows, scaling).rows.lists()
    unseen = unseen_values(rows, scaling, lattice.table) if lattice.table else [{} for _ in lists]
    missing = {column.name: column.missing.tolist() for column in rows.columns}
    scaled = list(scaling.by_column())
    questions = [
        _Question(name, lists[row], [each for each in scaled if each not in missing or missing[each][row]], unseen[row])
        for row, name in enumerate(rows.objects)
    ]
    return _answers(stored, lattice, questions)


def _answers(stored: "StoredOntology", lattice: Lattice, questions: list[_Question]) -> list[Classification]:
    names = lattice.context.attributes
    top = lattice.order.intents[0].tolist()
    lacking = [sorted(set(top).difference(question.has)) for question in questions]
    asked = [question.has for question, lacks in zip(questions, lacking, strict=True) if not lacks]
    found = stored.graph.classify(asked)
    concepts = stored.concepts_at(number for numbers in found for number in numbers)
    voters = _Voters(lattice)
    remaining = iter(found)

    answers = []
    for question, lacks in zip(questions, lacking, strict=True):
        # The smallest concept says the most about the object, so it comes first.
        numbers = [] if lacks else sorted(next(remaining), reverse=True)
        answer = Classification(
            question.name,
            [concepts[number] for number in numbers],
            attributes=[names[attribute] for attribute in question.has],
            unseen=question.unseen,
            left_out=question.left_out,
            matching=_matching(lattice, question, voters) if question.left_out else None,
        )
        if lacks:
            lacked = [names[attribute] for attribute in lacks]
            reason = f"It lacks what every stored object has: {', '.join(lacked)}."
            answers.append(replace(answer, unknown=True, verdict="unknown", lacks=lacked, reason=reason))
        else:
            answers.append(_with_prediction(answer, numbers, voters) if voters.levels else answer)
    return answers


class _Voters:
    """Counts the labels of sets of stored objects, given as the bits of an integer."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        label = lattice.table.label if lattice.table else None
        self.levels = {level: bits_of(label.values == code) for code, level in enumerate(label.levels)} if label else {}

    def members(self, concept: int) -> int:
        return self._lattice.context.extent_bits(self._lattice.order.intents[concept].tolist())

    def votes(self, objects: int) -> dict[str, int]:
        counts = {level: (bits & objects).bit_count() for level, bits in self.levels.items()}
        return {level: count for level, count in sorted(counts.items(), key=lambda pair: -pair[1]) if count}


def _matching(lattice: Lattice, question: _Question, voters: _Voters) -> Matching:
    if question.unseen:
        return Matching(0, [], [])
    context, has = lattice.context, question.has
    members = context.extent(has)
    shared = context.intent(members).tolist() if len(members) else []
    return Matching(
        len(members),
        [context.attributes[attribute] for attribute in shared],
        [context.objects[member] for member in members[:EXAMPLES].tolist()],
        voters.votes(context.extent_bits(has)),
    )


def _with_prediction(answer: Classification, concepts: list[int], voters: _Voters) -> Classification:
    members = 0
    for concept in concepts:
        members |= voters.members(concept)
    # A partial row lands near the top, where a vote says little. The objects that match it lie within
    # each of its concepts, and say more.
    votes = (answer.matching and answer.matching.labels) or voters.votes(members)
    if not votes:
        return replace(answer, reason="No member of its concepts has a label.")
    prediction, agreeing = next(iter(votes.items()))
    total = sum(votes.values())
    sure = agreeing >= max(_SURE_SHARE * total, _SURE_VOTERS) and not answer.unseen
    reason = f"{agreeing:,} of the {total:,} stored objects most like it are {prediction}"
    reason += ", but it has a value that none has." if answer.unseen else "."
    return replace(answer, prediction=prediction, sure=sure, reason=reason)
