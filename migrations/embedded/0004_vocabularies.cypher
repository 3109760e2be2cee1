// In a taxonomy that was imported: each concept's own IRI and the words of its source, as JSON.
ALTER TABLE Concept ADD imported STRING;

ALTER TABLE Term ADD narrow_match STRING[];
ALTER TABLE Term ADD related_match STRING[];
ALTER TABLE Term ADD hidden_labels STRING[];
ALTER TABLE Term ADD notations STRING[];
ALTER TABLE Term ADD related STRING[];
ALTER TABLE Term ADD iri STRING;
