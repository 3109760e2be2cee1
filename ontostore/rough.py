"""The framework of Doherty, Grabowski, Łukaszewicz and Szałas, over ordinary Python sets.

See Patrick Doherty, Michał Grabowski, Witold Łukaszewicz and Andrzej Szałas, "Towards a Framework for Approximate
Ontologies", Fundamenta Informaticae 57 (2–4), 2003, pages 147–165.

`ontostore.approximate` takes an `ApproximationSpace` or an `Ontology` from here, to store, draw or export it.
"""

from ontostore.kinds.approximate.framework.ontology import Membership, RoughOntology
from ontostore.kinds.approximate.framework.spaces import ApproximateSet, ApproximationSpace, standard_inclusion
from ontostore.kinds.approximate.framework.tolerance import ToleranceSpace, information_system, within_range

Ontology = RoughOntology

__all__ = [
    "ApproximateSet",
    "ApproximationSpace",
    "Membership",
    "Ontology",
    "ToleranceSpace",
    "information_system",
    "standard_inclusion",
    "within_range",
]
