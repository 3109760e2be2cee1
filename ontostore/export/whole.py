"""What stands for an imported vocabulary as a whole: its scheme or ontology, and the start of its IRIs."""

from collections import Counter
from itertools import takewhile

from ontostore.model.rdf_words import OWL, SKOS, TYPE
from ontostore.model.vocabulary import Vocabulary, read_entry

IN_SCHEME = f"{SKOS}inScheme"
WHOLE = {"skos": f"{SKOS}ConceptScheme", "owl": f"{OWL}Ontology"}


def is_on_the_web(iri: str) -> bool:
    return iri.lower().startswith(("http://", "https://"))


def wholes_of(vocabulary: Vocabulary) -> tuple[list[str], str | None]:
    """The terms of its schemes or ontologies, the one with most concepts first; and the one that is all of it."""
    found: dict[str, list[str]] = {kind: [] for kind in WHOLE.values()}
    sizes, in_any = Counter[str](), set()
    for subject, statements in vocabulary.triples.by_subject() if vocabulary.triples else ():
        for predicate, value in statements:
            if predicate == IN_SCHEME:
                sizes[value] += 1
                in_any.add(subject)
            elif predicate == TYPE and value in found:
                found[value].append(subject)
    own = sorted(found.get(WHOLE.get(vocabulary.form, ""), ()), key=lambda each: -sizes[each])
    # One of many schemes, such as a single discipline's, must not lend its title to all.
    is_a_part = vocabulary.form == "skos" and len(own) > 1 and 2 * sizes[own[0]] <= len(in_any)
    return own, next(iter(found[WHOLE["owl"]] if is_a_part else own), None)


def shared_start(vocabulary: Vocabulary) -> str:
    """Its own IRI, or else what its IRIs on one host start with."""
    if not is_on_the_web(namespace := vocabulary.namespace):
        return namespace
    host = "/".join(namespace.split("/")[:3]) + "/"
    on_host = [namespace, *(iri for line in vocabulary.lines if (iri := read_entry(line).iri).startswith(host))]
    pairs = zip(min(on_host), max(on_host), strict=False)
    shared = "".join(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    whole = (wholes_of(vocabulary)[1] or "")[1:]
    if shared.startswith(own := f"{whole.rstrip('/#')}/") and own.startswith(host):
        return own
    return namespace if shared == namespace else shared[: shared.rfind("/") + 1]
