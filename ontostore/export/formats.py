"""The forms of an export, and the syntaxes that each is written in."""

from typing import Literal, get_args

from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy

Form = Literal["owl", "skos", "csv"]

MEDIA_TYPES = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "rdfxml": "application/rdf+xml",
    "jsonld": "application/ld+json",
    "csv": "text/csv",
}
_ALIASES = {"ttl": "turtle", "nt": "ntriples", "owl": "rdfxml", "rdf": "rdfxml", "xml": "rdfxml"}


def checked_form(form: str, allowed: tuple[Form, ...] = get_args(Form)) -> Form:
    for candidate in allowed:
        if candidate == form.lower():
            return candidate
    raise InputError(f"Cannot export as {form!r}. Choose from {', '.join(allowed)}.")


def source_form(model: Hierarchy) -> Form | None:
    """That of the RDF file that it was imported from, if any."""
    form = model.vocabulary.form if model.vocabulary else None
    return form if form == "skos" or form == "owl" else None


def default_form(syntax: str, model: Hierarchy) -> Form:
    return "csv" if syntax.lower().lstrip(".") == "csv" else source_form(model) or "owl"


def checked_syntax(form: str, syntax: str) -> str:
    """The key of `MEDIA_TYPES` that an extension or a name stands for, if the form can be written in it."""
    form = checked_form(form)
    name = syntax.lower().lstrip(".").replace("-", "")
    name = _ALIASES.get(name, name)
    if name in MEDIA_TYPES and (name == "csv") == (form == "csv"):
        return name
    given = f"as {syntax!r}" if syntax else "to a file without an extension"
    choices = ".csv" if form == "csv" else ".ttl, .nt, .owl, .rdf or .jsonld"
    if name == "csv":
        choices += ", or the form csv"
    raise InputError(f"Cannot write {form.upper()} {given}. Use {choices}.")
