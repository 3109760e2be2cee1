"""Random work on ontologies of every sort, and plain ways to say what one holds."""

import io
from collections import defaultdict

import pandas as pd
from rdflib import DCTERMS, OWL, BNode, Graph

import ontostore
from tests.conftest import EXAMPLES
from tests.curation.catalogue import exercises, learnt
from tests.vocabulary.samples import GARDEN, SHOP, shop

ANIMALS = EXAMPLES / "animals.csv"

# How each starts, and the rows that an update draws from.
SORTS = {
    "thesaurus": (lambda: ontostore.import_(GARDEN), None),
    "catalogue": (shop, lambda: pd.read_csv(SHOP).dropna(subset="title")),
    "learnt": (learnt, exercises),
    "lattice": (lambda: ontostore.build(ANIMALS), lambda: pd.read_csv(ANIMALS)),
}
_OF_THE_VERSION = {OWL.versionIRI, OWL.versionInfo, OWL.priorVersion, DCTERMS.issued}


def written(ontology, form="skos", **options):
    ontology.export(stream := io.BytesIO(), form, format="ttl", **options)
    return stream.getvalue()


def graph_of(data):
    return Graph().parse(data=data, format="turtle")


def statements(ontology, *, retired=True, **options):
    """By subject, all that its SKOS says but which version it is."""
    graph, found = graph_of(written(ontology, **options)), defaultdict(set)
    for subject, predicate, value in graph:
        if predicate not in _OF_THE_VERSION and not isinstance(value, BNode):
            found[str(subject)].add((predicate, value))
    return {iri: own for iri, own in found.items() if retired or OWL.deprecated not in dict(own)}


def edit_at_random(store, name, sort, chance):
    """Whether a change was made. Some edits are refused, such as one that would make a circle."""
    latest, curator, word = store.get(name), store.curate(name), f"word {chance.randrange(10**6)}"
    one, other = (each.id for each in chance.choices(latest.concepts[1:], k=2))
    edits = [
        lambda: curator.edit(one, label=word),
        lambda: curator.edit(one, label=word, lang="de"),
        lambda: curator.edit(one, definition=chance.choice([word, word, ""])),
        lambda: curator.edit(one, synonyms=[word], note=word),
        lambda: curator.edit(one, related=[other]),
        lambda: curator.scheme(**{chance.choice(["title", "description"]): word}),
    ]
    if sort != "lattice":
        edits += [
            lambda: curator.add(word, under=one, definition=word),
            lambda: curator.move(one, other),
            lambda: curator.retire(one, replaced_by=chance.choice([other, None])),
        ]
    if sort in ("catalogue", "learnt"):
        edits.append(lambda: curator.file(chance.choice(latest.concepts[0].extent), one))
    if sort == "learnt":
        edits.append(lambda: curator.add(word, f"load>={chance.randrange(200)}", under=one))
        edits.append(lambda: curator.edit(one, where=[f"load<{chance.randrange(200)}"]))
    if rows := SORTS[sort][1]:
        edits.append(lambda: store.update(name, rows().sample(frac=0.9, random_state=chance.randrange(99)), yes=True))
    before = store.log(name)[0].number
    try:
        chance.choice(edits)()
    except ontostore.InputError:
        return False
    return store.log(name)[0].number > before
