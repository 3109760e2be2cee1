"""Matches as a table in SSSOM, the Simple Standard for Sharing Ontological Mappings: writing one, and taking it in."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import astuple, replace

from ontostore.errors import InputError, NotFoundError
from ontostore.evolve.plan import Plan
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.concept_words import MATCHES, Field, Words, all_texts
from ontostore.model.findings import Match
from ontostore.model.matches import expanded, has_unknown_prefix
from ontostore.model.publication import base_of, iri_segment
from ontostore.model.rdf_words import PREDICATES, namespace_of
from ontostore.model.version import split_reference
from ontostore.text.formatting import counted, safe_cell

HEADINGS = ("subject id", "predicate id", "object id")
_STANDARD = {"semapv": "https://w3id.org/semapv/vocab/", "skos": "http://www.w3.org/2004/02/skos/core#"}
_FIELDS: dict[str, Field] = {PREDICATES[field][0][1:]: field for field in MATCHES} | {
    "http://www.w3.org/2002/07/owl#equivalentClass": "exact_match",
    "http://www.w3.org/2000/01/rdf-schema#subClassOf": "broad_match",
    "rdfs:subClassOf": "broad_match",
}
_INVERSE: dict[Field, Field] = {"broad_match": "narrow_match", "narrow_match": "broad_match"}
_DECLARED = re.compile(r"""^["']?#\s+([\w.-]+):\s*["']*([^\s"']+:[^\s"',;]*)""", re.MULTILINE)


def prefix_for(name: str) -> str:
    prefix = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
    return prefix if prefix[:1].isalpha() and prefix not in (*_STANDARD, "owl", "rdfs", "urn") else f"o_{prefix}"


def prefixes_of(curated: Curated[Hierarchy]) -> dict[str, str]:
    """They follow from an ontology alone, so a table can be read after a spreadsheet has dropped its header."""
    model, name = curated.model, split_reference(curated.reference)[0] or "ontology"
    uses = (
        Counter(namespace_of(curated.iri(id)) for id in model.ids[1:])
        if model.given_words
        else Counter([curated.base_iri])
    )
    return {prefix_for(name) + f".{n}" * (n > 1): each for n, (each, _) in enumerate(uses.most_common(), 1)}


def delimiter_for(suffix: str) -> str:
    if suffix.lower() not in (".tsv", ".csv"):
        raise InputError("Matches are written as an SSSOM table. Give a file name that ends in .tsv or .csv.")
    return "," if suffix.lower() == ".csv" else "\t"


def as_sssom(
    matches: Sequence[Match], first: Curated[Hierarchy], second: Curated[Hierarchy], delimiter: str
) -> Iterator[str]:
    prefixes = prefixes_of(second) | prefixes_of(first)
    names = {namespace: prefix for prefix, namespace in prefixes.items()}

    def short(iri: str) -> str:
        return f"{names[start]}:{iri[len(start) :]}" if (start := namespace_of(iri)) in names else iri

    rows = [replace(each, subject_id=short(each.subject_id), object_id=short(each.object_id)) for each in matches]
    used = {id.partition(":")[0] for each in rows for id in (each.subject_id, each.object_id)}
    declared = _STANDARD | {prefix: namespace for prefix, namespace in prefixes.items() if prefix in used}
    yield "# curie_map:\n"
    yield from (f"#   {prefix}: {json.dumps(declared[prefix])}\n" for prefix in sorted(declared))
    yield f"# mapping_set_id: {base_of(first.reference)}matches:{iri_segment(second.reference)}\n"
    yield "# license: https://w3id.org/sssom/license/unspecified\n"
    writer = csv.writer(buffer := io.StringIO(), delimiter=delimiter, lineterminator="\n")
    writer.writerow(Match.__struct_fields__)
    writer.writerows([safe_cell(str(cell)) for cell in astuple(each)] for each in rows)
    yield buffer.getvalue()


def declared_prefixes(header: str) -> dict[str, str]:
    return dict(_DECLARED.findall(header))


def plan_mappings(
    plan: Plan,
    rows: Iterable[Mapping[str, str]],
    place_of: Callable[[int], str],
    namespace_for: Callable[[str], str | None],
) -> list[str]:
    """A row adds a match to its subject or, if only its object is here, the inverse to that. Returns notes."""
    curated, denied = plan.curated, 0

    def in_full(text: str) -> str:
        prefix, _, rest = text.partition(":")
        namespace = None if rest.startswith("//") else _STANDARD.get(prefix) or namespace_for(prefix)
        return namespace + rest if namespace else expanded(text)

    def concept(iri: str) -> int | None:
        return next((each for each in curated.named(iri) if curated.iri(curated.model.id_at(each)) == iri), None)

    for number, row in enumerate(rows):
        with plan.at(partial(place_of, number)):
            subject, predicate, other = (in_full(row[name]) for name in HEADINGS)
            if row.get("predicate modifier") or "NoTermFound" in subject + other:
                denied += 1
                continue
            if (field := _FIELDS.get(predicate)) is None:
                raise InputError(
                    f"{row['predicate id']!r} is no match of SKOS, such as skos:exactMatch or skos:closeMatch."
                )
            for iri in filter(has_unknown_prefix, (subject, other)):
                raise InputError(
                    f"The prefix of {iri!r} is not declared. Put it in the `curie_map`, or give the whole IRI."
                )
            if (own := concept(subject)) is None:
                own, field, other = concept(other), _INVERSE.get(field, field), subject
            if own is None:
                raise NotFoundError(
                    f"Neither {row['subject id']} nor {row['object id']} is a concept of {curated.reference}."
                )
            plan.reword(own, field, "", partial(_with, field, other))
    return [f"Passed over {counted(denied, 'row')} that deny a match."] if denied else []


def _with(field: Field, iri: str, words: Words) -> list[str]:
    return [*all_texts(words, field), iri]
