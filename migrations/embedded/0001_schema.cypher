// The tables of one version's graph file. docs/graph.md says what they mean.
CREATE NODE TABLE Concept (
  number INT64 PRIMARY KEY, version STRING, id STRING, label STRING, size INT64,
  intent STRING[], possible_size INT64, above INT64[]
);
CREATE NODE TABLE Object (number INT64 PRIMARY KEY, version STRING, name STRING, attributes STRING[]);
CREATE NODE TABLE Attribute (number INT64 PRIMARY KEY, version STRING, name STRING);

CREATE REL TABLE SUBCONCEPT_OF (FROM Concept TO Concept);

CREATE REL TABLE NARROWS (FROM Concept TO Concept, adds INT64[]);
CREATE REL TABLE INSTANCE_OF (FROM Object TO Concept);
CREATE REL TABLE INTRODUCED_AT (FROM Attribute TO Concept);

CREATE REL TABLE CERTAINLY_IN (FROM Object TO Concept);
CREATE REL TABLE POSSIBLY_IN (FROM Object TO Concept);
CREATE REL TABLE IN_CORE_OF (FROM Object TO Concept);
CREATE REL TABLE IN_SPAN_OF (FROM Object TO Concept);
CREATE REL TABLE HAS_NEIGHBOUR (FROM Object TO Object);
