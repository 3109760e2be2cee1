"""Immutable versions in a graph database. All but the engines is written once, for both."""
