"""What HermiT derives from a graph, and what the OWL API thinks of a file. Both come with owlready2, and need Java."""

import io
import os
import shutil
import subprocess
from pathlib import Path

import networkx as nx
import owlready2
import pytest
from rdflib import OWL, RDF, RDFS, Graph, URIRef

# In CI a missing Java is a failure, not a skip.
needs_java = pytest.mark.skipif(not shutil.which("java") and not os.environ.get("CI"), reason="HermiT needs Java")

_EDGES = {str(RDFS.subClassOf), str(RDF.type), str(OWL.equivalentClass)}


class Derived:
    """Runs HermiT, which raises if the graph is inconsistent."""

    def __init__(self, graph: Graph) -> None:
        world = owlready2.World()
        data = io.BytesIO(graph.serialize(format="nt", encoding="utf-8"))
        world.get_ontology("http://example.org/proof").load(fileobj=data, format="ntriples")
        owlready2.sync_reasoner_hermit(world, debug=0)
        self._above = nx.DiGraph()
        for subject, predicate, value in world.as_rdflib_graph().triples((None, None, None)):
            if str(predicate) in _EDGES and isinstance(subject, URIRef) and isinstance(value, URIRef):
                self._above.add_edge(subject, value)
                if predicate == OWL.equivalentClass:
                    self._above.add_edge(value, subject)
        self._above.add_edges_from((thing, OWL.Thing) for thing in list(self._above))
        world.close()

    def classes_above(self, thing: URIRef) -> set[URIRef]:
        """All superclasses of a class but itself, or all classes of an individual."""
        return nx.descendants(self._above, thing)

    def covers(self, classes: set[URIRef]) -> set[tuple[URIRef, URIRef]]:
        """The direct subclass pairs among the classes. Raises if two of them are equivalent."""
        order = nx.DiGraph((child, parent) for child in classes for parent in self.classes_above(child) & classes)
        return set(nx.transitive_reduction(order).edges)

    def most_specific(self, individual: URIRef, classes: set[URIRef]) -> set[URIRef]:
        holding = self.classes_above(individual) & classes
        return holding.difference(*map(self.classes_above, holding))


def profile_violations(*files: Path) -> list[list[str]]:
    """For each file, why it is not OWL 2 DL."""
    jar = Path(owlready2.__file__).parent / "hermit" / "HermiT.jar"
    command = ["java", "-cp", jar, Path(__file__).with_name("Profile.java"), *files]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [report.splitlines() for report in output.split("checked\n")[:-1]]
