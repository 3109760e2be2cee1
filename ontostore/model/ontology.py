"""Either kind of ontology. Both have `kind`, `counts`, `objects`, `parents`, `ids`, `labels`, `table` and `recipe`."""

from ontostore.model.approximate import ApproximateOntology
from ontostore.model.lattice import Lattice
from ontostore.model.objects import HasObjects, Objects

Model = Lattice | ApproximateOntology

# A curator's own names: concept id → language tag ("" for none) → text.
CuratedNames = dict[str, dict[str, str]]


def rows_of(model: Model) -> HasObjects:
    if isinstance(model, Lattice):
        return model.context
    return model.table or Objects(model.objects, False, frozenset())
