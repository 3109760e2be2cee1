import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.io.RDFOntologyFormat;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyManager;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** For each file, prints its violations of OWL 2 DL and its triples that are part of no axiom, then "checked". */
public class Profile {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
            OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new File(file));
            new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(System.out::println);
            RDFOntologyFormat format = (RDFOntologyFormat) manager.getOntologyFormat(ontology);
            RDFParserMetaData parsed = format.getOntologyLoaderMetaData();
            parsed.getUnparsedTriples().forEach(System.out::println);
            System.out.println("checked");
        }
    }
}
