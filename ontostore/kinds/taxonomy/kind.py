"""The taxonomy as a kind of ontology."""

from ontostore.files import query_beside
from ontostore.kind import Kind
from ontostore.kinds.taxonomy import stored
from ontostore.kinds.taxonomy.classify import forecast_for
from ontostore.kinds.taxonomy.editing import ShapeChanges
from ontostore.kinds.taxonomy.made import assembling
from ontostore.kinds.taxonomy.made.classify import classifier_for
from ontostore.kinds.taxonomy.made.model import AnyTaxonomy, parts_of
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.kinds.taxonomy.undoing import undone
from ontostore.prepare.contexts import as_table

KIND: Kind[AnyTaxonomy] = Kind(
    Taxonomy,
    classifier_for,
    refile=lambda model, data, came_from, size: assembling.refiled(model, as_table(data), came_from),
    relearn=lambda model, data, kept, size: assembling.relearnt(model, as_table(data), kept),
    merge=lambda ours, theirs, data, size: assembling.merged(ours.model, theirs.model, as_table(data)),
    graph=stored.graph,
    pack=stored.pack,
    unpack=stored.unpack,
    shapes=stored.shapes,
    order_flaws=stored.order_flaws,
    lookup=stored.lookup,
    printed_query=query_beside(__file__, "printed"),
    outline=stored.outline,
    reshaping=ShapeChanges,
    forecast=lambda model: forecast_for(parts_of(model)[0]),
    undone=undone,
)
