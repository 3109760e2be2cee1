"""What sqlglot cannot translate, since it depends on a column's type or on a database's patterns."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import sqlglot
from sqlglot import exp
from sqlglot.dialects import DIALECTS

from ontostore.errors import not_found
from ontostore.text.tokens import spaced


@dataclass(frozen=True)
class Flavour:
    """The texts are SQL in the dialect `written_in`, and :x stands for a column."""

    name: str
    written_in: str = "duckdb"
    items: str = ":otherwise"  # of an array with :mark between them, or else :otherwise
    moment: str = "CAST(:x AS TIMESTAMP)"
    moment_literal: str = "CAST(:x AS TIMESTAMP)"
    contains: str = "STRPOS(:x, :part) > 0"
    split: str = "STR_SPLIT(:x, :mark)"
    lower: str = "LOWER(:x)"  # It must know those :capitals, whose small letters are :letters.
    patterns: Literal["perl", "postgres", "posix"] | None = "posix"
    has_arrays: bool = True
    # How the table's own columns pass through the steps, and leave the others behind.
    passing: Literal["excluding", "packed", "beside"] = "beside"
    packed: str = ""  # the row of :x as one value

    def sql(self, template: str, **parts: exp.Expr | str) -> exp.Expr:
        """A part that is a string is a literal."""
        given = {key: exp.convert(part) for key, part in parts.items()}
        return _parsed(template, self.written_in).transform(
            lambda node: given[node.name].copy() if isinstance(node, exp.Placeholder) else node
        )

    @property
    def space(self) -> str:
        """The pattern of one sign that cleaning makes a space."""
        postgres = r"[\u0001-\u0020\u007f-\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]"
        return {"perl": r"[\p{Z}\p{Cc}\x{FEFF}]", "postgres": postgres}.get(self.patterns or "", "[[:space:]]")

    @property
    def no_letter(self) -> str:
        """That of one sign that is no part of a word."""
        if self.patterns == "postgres":
            return _no_letter()
        return r"[^\p{L}\p{M}\p{Nd}]" if self.patterns == "perl" else "[^[:alnum:]]"


@cache
def _parsed(template: str, dialect: str) -> exp.Expr:
    return sqlglot.parse_one(template, dialect)


@cache
def _no_letter() -> str:
    """PostgreSQL's own classes follow its locale, and lack the marks."""
    letters = spaced("".join(map(chr, range(0x40000)))).split()
    ends = ([ord(run[0]), ord(run[-1])] for run in letters)
    written = ("-".join(ascii(chr(end))[1:-1].replace("\\x", "\\u00") for end in own) for own in ends)
    return f"[^{''.join(written)}]"


_NOT_SQL = {"dax", "prql", "tableau"}
_HAS_ZONE = "':.*[-+Z]'"
_DUCKDB = Flavour(
    "duckdb",
    items="CASE WHEN TYPEOF(:x) LIKE '%]' "
    "THEN LIST_AGGR(TRY_CAST(:x AS TEXT[]), 'string_agg', :mark) ELSE :otherwise END",
    moment="CASE WHEN TYPEOF(:x) LIKE '%ZONE' "
    f"OR TYPEOF(:x) = 'VARCHAR' AND REGEXP_MATCHES(CAST(:x AS TEXT), {_HAS_ZONE}) "
    "THEN MAKE_TIMESTAMP(EPOCH_US(CAST(:x AS TIMESTAMPTZ))) ELSE CAST(:x AS TIMESTAMP) END",
    contains="CONTAINS(:x, :part)",
    patterns="perl",
    passing="excluding",
)
_POSTGRES = Flavour(
    "postgres",
    "postgres",
    items="CASE WHEN CAST(PG_TYPEOF(:x) AS TEXT) LIKE '%]' "
    "THEN ARRAY_TO_STRING(CAST(CAST(:x AS TEXT) AS TEXT[]), :mark) ELSE :otherwise END",
    moment=f"CASE WHEN CAST(TO_JSON(:x) AS TEXT) ~ {_HAS_ZONE} "
    "THEN CAST(:x AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST(:x AS TIMESTAMP) END",
    split="STRING_TO_ARRAY(:x, :mark)",
    lower="LOWER(TRANSLATE(:x, :capitals, :letters))",
    patterns="postgres",
    passing="packed",
    packed="{}",
)
_SPARK = Flavour(
    "spark",
    "spark",
    items="CASE WHEN TYPEOF(:x) LIKE 'array%' THEN CONCAT_WS(:mark, :x) ELSE :otherwise END",
    moment=f"CASE WHEN TYPEOF(:x) = 'timestamp' OR CAST(:x AS STRING) RLIKE {_HAS_ZONE} THEN CAST(:x AS TIMESTAMP) "
    "ELSE CAST(CAST(CAST(:x AS TIMESTAMP_NTZ) AS STRING) || 'Z' AS TIMESTAMP) END",
    moment_literal="CAST(:x || 'Z' AS TIMESTAMP)",
    contains="CONTAINS(:x, :part)",
    split="SPLIT(:x, :mark)",
    patterns="perl",
    passing="packed",
    packed="STRUCT({}.*)",
)


def flavour_of(dialect: str) -> Flavour:
    name = {"postgresql": "postgres"}.get(dialect.lower(), dialect.lower())
    if name not in (known := sorted({each.lower() for each in DIALECTS} - _NOT_SQL)):
        raise not_found("dialect", dialect, known)
    is_like_perl = name in ("athena", "bigquery", "clickhouse", "hive", "mysql", "presto", "trino")
    plain = Flavour(
        name,
        patterns="perl" if is_like_perl else "posix",
        has_arrays=name not in ("exasol", "fabric", "mysql", "oracle", "singlestore", "sqlite", "teradata", "tsql"),
        passing="excluding" if name in ("bigquery", "clickhouse", "redshift", "snowflake") else "beside",
    )
    return {
        "duckdb": _DUCKDB,
        "postgres": _POSTGRES,
        "spark": _SPARK,
        "databricks": replace(_SPARK, name=name),
        "sqlite": replace(plain, moment="JULIANDAY(:x)", moment_literal="JULIANDAY(:x)", patterns=None),
        **dict.fromkeys(("fabric", "tsql"), replace(plain, patterns=None)),
    }.get(name, plain)
