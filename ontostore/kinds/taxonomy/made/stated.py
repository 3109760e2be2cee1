"""What curators have stated about a taxonomy's shape, beyond its rules. Concepts go by their ids."""

from msgspec import Struct

from ontostore.conditions.rules import Rule
from ontostore.model.curation import Id


class Made(Struct, frozen=True, omit_defaults=True):
    label: str
    iri: str = ""  # that it had in an earlier release of the source


class Retired(Struct, frozen=True, omit_defaults=True):
    """Nothing that refers to a retired concept is changed, so all of it holds again if that comes back."""

    above: tuple[Id, ...] = ()  # its parents, which take its children and, without a successor, its objects
    successor: Id | None = None
    rule: Rule = ()


class Stated(Struct, frozen=True, omit_defaults=True):
    made: dict[Id, Made] = {}  # the concepts that stay without a rule, but for those of the source
    parents: dict[Id, tuple[Id, ...]] = {}  # in the place of the source's
    retired: dict[Id, Retired] = {}
    revived: tuple[Id, ...] = ()  # though the source deprecates them
    filings: dict[str, dict[Id, bool]] = {}  # by an object's name: where it was filed by hand, or was taken out
    namespace: str = ""  # for the IRIs of new concepts, which must not change with a later release of the source
