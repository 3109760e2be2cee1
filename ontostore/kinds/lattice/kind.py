"""The lattice as a kind of ontology."""

from ontostore.files import query_beside
from ontostore.kind import Kind
from ontostore.kinds.lattice import learn, stored
from ontostore.kinds.lattice.classify import LatticeClassifier
from ontostore.kinds.lattice.model import Lattice

KIND = Kind(
    Lattice,
    LatticeClassifier,
    refile=learn.refile,
    relearn=learn.relearn,
    merge=lambda ours, theirs, data, size: learn.merge(ours.model, theirs.model, data, size),
    graph=stored.graph,
    pack=stored.pack,
    unpack=stored.unpack,
    shapes=stored.shapes,
    order_flaws=stored.order_flaws,
    lookup=stored.lookup,
    printed_query=query_beside(__file__, "printed"),
)
