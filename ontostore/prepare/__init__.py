"""From a table to what is computed on: a context by scaling, or a space by similarity."""

from ontostore.prepare.describing import describe_columns
from ontostore.prepare.row_attributes import apply_scaling
from ontostore.prepare.rows import concat_tables, take_rows
from ontostore.prepare.scales import extend_scaling, fit_scaling

__all__ = [
    "apply_scaling",
    "concat_tables",
    "describe_columns",
    "extend_scaling",
    "fit_scaling",
    "take_rows",
]
