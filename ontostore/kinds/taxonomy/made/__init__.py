"""A taxonomy in which people have made concepts, stated parents or filed objects, beside any rules."""
