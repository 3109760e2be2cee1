"""Plain immutable values over numpy arrays: all that the stages share."""
