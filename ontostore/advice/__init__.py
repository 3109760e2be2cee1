"""What ontostore can advise a curator: what to look at, which rules would do, and which concepts match."""
