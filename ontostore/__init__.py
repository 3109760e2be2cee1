"""Concept hierarchies from tables, kept in a graph database."""

__version__ = "0.1.0"
