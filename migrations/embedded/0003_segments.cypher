// The versions of an ontology share the segments of their rows, which are files. Graph files stay as they are.
// Recording this migration keeps out the releases that could not read such a version.
