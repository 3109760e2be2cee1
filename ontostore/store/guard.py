"""What a user's query may be: one read, of one version, that reaches nothing outside the database.

Both engines run it read-only as well. But a read-only engine still reads files, writes files and calls procedures.
"""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from ontostore.errors import InputError

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n\r]*|/\*.*?\*/)
      | (?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
      | (?P<quoted>(?:`[^`]*`)+)
      | (?P<word>\w+)
      | (?P<sign>\S)""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"[0-9](?:_?[0-9])*(?:[eE][0-9]*)?|0x(?:_?[0-9a-fA-F])+|0o(?:_?[0-7])+")
_OPENING = re.compile(
    r"""(?:CYPHER (?:\s+(?:5|25))? (?:\s+(?:runtime|planner|replan)\s*=\s*\w+)* \b)? [\s{]*
        (?:MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL|LET|FOR|FILTER|WHEN)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_WRITES = {"CREATE", "INSERT", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "FOREACH", "DROP", "ALTER"}
_REACHES_OUT = {"LOAD", "COPY", "CALL", "USE"}
# In Cypher 25 these commands may follow any clause, even in a read session. A word always comes after them.
_COMMANDS = {"SHOW", "TERMINATE"}
_SUBQUERIES = {("CALL", "{"), ("CALL", "(")}
# No clause starts after one of the first, or goes on with one of the second. So a word there is a name.
_BEFORE_NAME = {":", "$", "|", "&", ",", "="}
_AFTER_NAME = {":", "|", "&", ",", "=", ".", "<", ">", ")", "]", "}", ""}
_BEFORE_OPERAND = {"RETURN", "WITH", "AS", "WHERE", "AND", "OR"}
_END_OF_OPERAND = re.compile(r"""[)\]}]|['"`0-9].*|NULL|TRUE|FALSE""", re.DOTALL)
# Any other dotted function is a plug-in's, and those can run Cypher of their own or call web services.
_BUILT_IN_FAMILIES = {
    *("date", "datetime", "localdatetime", "time", "localtime", "duration"),
    *("point", "coll", "string", "uuid", "vector.similarity"),
}

_FORM = "MATCH (c:Concept {version: $version}) RETURN count(c)"


def guarded(query: str) -> str:
    """As `read_only`, for a query that must also say which version it means."""
    bare = read_only(query)
    if {("$", "version"), ("$", "ontology")}.isdisjoint(pairwise(match[0] for match in _TOKEN.finditer(bare))):
        raise InputError(f"A store holds many versions, so the query must use $version, as in: {_FORM}")
    return bare


def read_only(query: str) -> str:
    """The query without comments, so that the engine reads exactly what was checked."""
    if "\\u" in query.lower().replace("\\\\", ""):
        # Neo4j decodes these before it finds where a string ends.
        raise InputError("A query cannot hold \\u escapes. Write the character itself, or pass it as a parameter.")
    bare = _TOKEN.sub(lambda token: " " if token["comment"] else token[0], query).strip().removesuffix(";")
    matches = list(_TOKEN.finditer(bare))
    tokens = [match[0] for match in matches]
    if ";" in tokens:
        raise InputError("A query runs one statement. Remove the semicolon and what follows it.")
    for place, match in enumerate(matches):
        if match["word"]:
            _check_word(tokens, place)
        elif match[0] == "(":
            _check_function(matches, place)
    if not _OPENING.match(bare):
        raise InputError("A query is read-only, and starts with a clause such as MATCH, WITH, UNWIND or RETURN.")
    return bare


def _check_word(tokens: list[str], place: int) -> None:
    word = tokens[place].upper()
    after = tokens[place + 1] if place + 1 < len(tokens) else ""
    if word[0].isdigit() and not _NUMBER.fullmatch(tokens[place]):
        raise InputError(f"{tokens[place]!r} is neither a number nor a name. Put a space after the number.")
    if after in _AFTER_NAME or _leads_to_name(tokens[max(0, place - 6) : place]) or (word, after) in _SUBQUERIES:
        return
    if word in _WRITES:
        raise InputError(f"A query is read-only, so it cannot use {word}. If that is a name, put it in backticks.")
    if word in _COMMANDS and after.isalpha():
        raise InputError(
            f"A query is read-only and runs no commands, such as {word}. If that is a name, put it in backticks."
        )
    if word in _REACHES_OUT:
        raise InputError(
            f"A query is read-only and cannot reach files, procedures or other databases, so it cannot use {word}. "
            "If that is a name, put it in backticks."
        )


def _leads_to_name(tokens: list[str]) -> bool:
    """Whether the next word can only be a name. Cypher reserves no word, so any of these may be a name itself."""
    *earlier, last = [token.upper() for token in ["", "", "", "", *tokens]]
    if last in ("!", "("):  # as in `:!(A|B)`
        return next(token for token in reversed(earlier) if token not in ("!", "(")) in _BEFORE_NAME
    if last in _BEFORE_NAME or _is_dot(earlier[-1], last) or (earlier[-1], last) == ("ORDER", "BY"):
        return True
    # Two operands never stand side by side, so a word just after one is a keyword.
    return last in _BEFORE_OPERAND and bool(
        _END_OF_OPERAND.fullmatch(earlier[-1]) or earlier[-2] in (":", "$") or _is_dot(*earlier[-3:-1])
    )


def _is_dot(before: str, token: str) -> bool:
    """Whether it is the dot before a property, and not the end of a number."""
    return token == "." and not before[:1].isdigit()


def _check_function(matches: list[re.Match[str]], bracket: int) -> None:
    start = bracket - 1
    if start < 0 or not (matches[start]["word"] or matches[start]["quoted"]):
        return
    while start >= 2 and matches[start - 1][0] == ".":
        start -= 2
    name = "".join(match[0] for match in matches[start:bracket]).replace("`", "")
    if "." in name and not name[0].isdigit() and name.rpartition(".")[0].lower() not in _BUILT_IN_FAMILIES:
        raise InputError(f"A query runs only Cypher's built-in functions, and {name} is not one.")


def column_names(query: str) -> list[str]:
    """What a guarded query's result columns are called: each alias, or else the expression as it was written."""
    spans: list[list[re.Match[str]]] = []
    depth, previous, listing = 0, "", False
    for match in _TOKEN.finditer(query):
        token = match[0].upper()
        keyword = token if depth == 0 and previous not in (".", "$", "AS") else ""
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if keyword == "RETURN":
            spans, listing = [[]], True
        elif keyword in ("ORDER", "SKIP", "LIMIT", "UNION"):
            listing = False
        elif listing and keyword == ",":
            spans.append([])
        elif listing and (keyword, previous) != ("DISTINCT", "RETURN"):
            spans[-1].append(match)
        previous = token
    return [
        span[-1][0].strip("`")
        if span[-2:-1] and span[-2][0].upper() == "AS"
        else query[span[0].start() : span[-1].end()]
        for span in spans
        if span
    ]


def checked_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Only what both engines take: text, numbers, booleans, null, and maps and like-typed lists of those."""

    def plain(value: Any, name: str) -> Any:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, Mapping):
            return {str(key): plain(item, name) for key, item in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            items = [plain(item, name) for item in value]
            types = {type(item) for item in items if item is not None}
            if types == {int, float}:
                return [item if item is None else float(item) for item in items]
            if len(types) < 2:
                return items
        elif value is None or isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 2**63):
            return value
        raise InputError(
            f"The parameter {name!r} must be text, a number within 64 bits, a boolean, null, a map, "
            "or a list of one type."
        )

    return {name: plain(value, name) for name, value in parameters.items()}
