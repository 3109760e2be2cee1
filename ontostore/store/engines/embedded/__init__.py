"""A store in a folder, on the ladybug engine."""
