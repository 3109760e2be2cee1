"""What every kind of ontology is, alone and under its curators' words."""
