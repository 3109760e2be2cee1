"""What each attribute of a table means."""

from msgspec import Struct

from ontostore.model.condition import Condition


class Attribute(Struct, frozen=True):
    name: str
    condition: Condition


class Scaling(Struct, frozen=True):
    attributes: tuple[Attribute, ...]  # in the order of the context's attributes

    def by_column(self) -> dict[str, list[Attribute]]:
        grouped: dict[str, list[Attribute]] = {}
        for attribute in self.attributes:
            grouped.setdefault(attribute.condition.column, []).append(attribute)
        return grouped
