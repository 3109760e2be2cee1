"""The individuals of an RDF class as rows, and their properties as columns."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontostore.errors import InputError, not_found
from ontostore.model.publication import is_iri
from ontostore.model.rdf_source import IRI, Individual, RdfProperty, RdfSource, RdfValue
from ontostore.model.recipe import loosely
from ontostore.model.table import ColumnKind, Schema
from ontostore.read import limits
from ontostore.read.names import cleaned
from ontostore.read.rdf import BASE, BUILT_IN, label_of, labels_of, local_name, parsed
from ontostore.read.sheet import LIST_MARK, Cell, Cells, Declared, Sheet, cell_of, text_of
from ontostore.read.text import name_of
from ontostore.read.types.numbers import is_number
from ontostore.text.formatting import counted
from ontostore.text.names import clean_name, distinct_names

_ID = "individual"
_NO_COLUMNS = {RDFS.label, SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel, OWL.sameAs, OWL.differentFrom}


def read_individuals(path: str | os.PathLike[str], suffix: str, asked: str, stored: Schema | None) -> Sheet:
    """What has a stored name keeps it, whatever its label is now."""
    graph, where = parsed(path, suffix), name_of(path)
    known = (stored and stored.rdf) or RdfSource()
    kind = _class_named(graph, asked, where)
    classes = set(graph.transitive_subjects(RDFS.subClassOf, kind))
    labels = {each: label_of(graph, each) for one in classes for each in graph.subjects(RDF.type, one)}
    rows = sorted(labels, key=lambda each: (labels[each], _iri(each)))
    values: dict[Node, dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
    blank = 0
    for row, individual in enumerate(rows):
        for predicate, value in graph.predicate_objects(individual):
            if isinstance(value, BNode):
                blank += 1
            elif predicate not in _NO_COLUMNS and not (predicate == RDF.type and _says_nothing(value, kind)):
                values[predicate][row].append(value)
    limits.check_shape(len(rows), len(values), where)

    objects = _named(rows, labels, _by_iri(known.objects))
    headings = _named(sorted(values, key=str), {each: local_name(each) for each in values}, _by_iri(known.columns), _ID)
    columns, properties, kinds = (
        {_ID: Cells.of(list(objects.values()))},
        dict[str, RdfProperty](),
        dict[str, ColumnKind](),
    )
    for predicate, name in headings.items():
        if apart := _by_unit(name, values[predicate], stored):
            columns |= {key: _column(graph, predicate, part, len(rows), None, False)[0] for key, part in apart.items()}
            continue
        listed = predicate == RDF.type or bool(stored and stored.kinds.get(name) == "tags")
        columns[name], own = _column(graph, predicate, values[predicate], len(rows), known.columns.get(name), listed)
        properties |= {name: own} if own else {}
        if predicate == SKOS.notation or (own and own.datatype == IRI):
            kinds[name] = "tags" if any(text.startswith(LIST_MARK) for text in columns[name].texts) else "category"
    individuals = {name: Individual(_iri(each), labels_of(graph, each)) for each, name in objects.items()}
    source = RdfSource("" if str(kind).startswith(str(OWL)) else _iri(kind), individuals, properties)
    return Sheet(
        where,
        columns,
        len(rows),
        lambda row: objects[rows[row]],
        unnamed=frozenset({_ID}),
        notes=(f"Passed over {counted(blank, 'value')} without an IRI or a text.",) if blank else (),
        of_objects=True,
        declared=Declared(kinds, aside={_ID: "names"}, missing=("",), rdf=source),
    )


def _class_named(graph: Graph, asked: str, where: str) -> Node:
    """By its IRI, its prefixed name, or the end of its IRI if that leaves no doubt."""
    typed = set(graph.objects(None, RDF.type))
    classes = {
        each for one in typed for each in graph.transitive_objects(one, RDFS.subClassOf) if isinstance(each, URIRef)
    }
    if not classes:
        raise InputError(f"{where} gives nothing a class with rdf:type, so it has no individuals to read as rows.")
    prefix, _, rest = (asked := asked.strip().removeprefix("<").removesuffix(">")).partition(":")
    meant = {asked, BASE + asked, *(f"{iri}{rest}" for name, iri in graph.namespaces() if name == prefix)}
    found = [each for each in classes if str(each) in meant] or [each for each in classes if local_name(each) == asked]
    if len(found) > 1:
        raise InputError(f"{asked!r} could be {' or '.join(sorted(map(str, found)))}. Give the whole IRI.")
    if not found:
        raise not_found("class with individuals", asked, sorted(map(str, classes)))
    return found[0]


def _says_nothing(other: Node, kind: Node) -> bool:
    return other == kind or str(other).startswith(BUILT_IN)


def _iri(node: Node) -> str:
    return str(node) if isinstance(node, URIRef) and is_iri(node) and not node.startswith(BASE) else ""


def _by_iri(things: Mapping[str, Individual | RdfProperty]) -> dict[str, str]:
    return {each.iri: name for name, each in things.items() if each.iri}


def _named(
    nodes: Iterable[Node], wishes: Mapping[Node, str], stored: Mapping[str, str], *taken: str
) -> dict[Node, str]:
    """A name for each. Namesakes are told apart by their IRIs, which stay the same from file to file."""
    names = {node: stored.get(str(node), "") for node in nodes}
    unnamed = [node for node, name in names.items() if not name]
    new = dict(zip(unnamed, cleaned([wishes[node] for node in unnamed], from_cells=True), strict=True))
    reserved = [*stored.values(), *taken]
    for hint in (local_name, str):
        uses = Counter(map(loosely, [*new.values(), *reserved]))
        for node, name in new.items():
            if uses[loosely(name)] > 1 and isinstance(node, URIRef):
                new[node] = clean_name(f"{wishes[node]} ({hint(node)})")
    return names | dict(zip(new, distinct_names(new.values(), reserved), strict=True))


def _column(
    graph: Graph, predicate: Node, values: dict[int, list[Node]], count: int, stored: RdfProperty | None, listed: bool
) -> tuple[Cells, RdfProperty | None]:
    """The cells, and the value that each text stands for, unless the property cannot serve in OWL."""
    distinct = {value for own in values.values() for value in own}
    links = sorted((value for value in distinct if isinstance(value, URIRef)), key=str)
    words = {each.text: word for word, each in stored.values.items() if each.datatype == IRI} if stored else {}
    cells: dict[Node, Cell] = {value: _cell(value) for value in distinct if isinstance(value, Literal)}
    cells |= _named(links, {link: label_of(graph, link) for link in links}, words)
    rows = {row: sorted({cells[each] for each in _one_language(own)}, key=str) for row, own in values.items()}
    listed = listed or any(len(own) > 1 for own in rows.values())
    # A missing boolean is an answer not given, even if no individual says false.
    gap = "NA" if not listed and all(getattr(each, "datatype", None) == XSD.boolean for each in distinct) else ""
    column = Cells.of(
        [gap if row not in rows else cell_of(rows[row]) if listed else rows[row][0] for row in range(count)]
    )

    is_vocabulary = predicate != RDF.type and str(predicate).startswith((str(RDF), str(RDFS), str(OWL)))
    if is_vocabulary or not all(map(_iri, [predicate, *links])) or 0 < len(links) < len(distinct):
        return column, None
    ordered = sorted(distinct, key=lambda each: each.n3())
    texts = cleaned([text_of(cells[each]) for each in ordered], from_cells=True)
    meant = {
        text: RdfValue(str(each), str(each.datatype or ""), each.language or "")
        if isinstance(each, Literal)
        else RdfValue(str(each), IRI)
        for text, each in zip(texts, ordered, strict=True)
    }
    return column, RdfProperty(str(predicate), IRI if links else "", meant)


def _by_unit(name: str, values: dict[int, list[Node]], stored: Schema | None) -> dict[str, dict[int, list[Node]]]:
    """A column for each unit, if numbers have units such as euros and yen for their datatypes. Otherwise none."""
    apart: dict[str, dict[int, list[Node]]] = {}
    for row, own in values.items():
        for value in own:
            unit = value.datatype if isinstance(value, Literal) and is_number(value) else None
            is_unit = unit and not unit.startswith(str(XSD))
            heading = clean_name(f"{name} ({local_name(unit)})") if unit and is_unit else name
            apart.setdefault(heading, {}).setdefault(row, []).append(value)
    units = apart.keys() - {name}
    were_apart = stored and any(other.startswith(f"{name} (") for other in stored.names)
    return (
        apart if units and (were_apart if stored and (were_apart or name in stored.names) else len(units) > 1) else {}
    )


def _cell(literal: Literal) -> Cell:
    is_typed = literal.datatype and literal.value is not None and not isinstance(literal.value, bytes)
    return cell_of(literal.value if is_typed and literal.datatype not in (XSD.gYear, XSD.gYearMonth) else str(literal))


def _one_language(values: list[Node]) -> list[Node]:
    """Translations are one value, not several."""
    tags = {getattr(each, "language", None) for each in values} - {None}
    chosen = min(tags, key=lambda tag: (not str(tag).startswith("en"), tag), default=None)
    return [each for each in values if getattr(each, "language", None) in (None, chosen)]
