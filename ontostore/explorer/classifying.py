"""The route that classifies new objects."""

from typing import cast

from fastapi import APIRouter, Response
from msgspec import Struct
from msgspec.structs import replace

from ontostore.api.stored import StoredOntology
from ontostore.errors import InputError, NotFoundError, TooLargeError
from ontostore.explorer.routing import ONTOLOGY, Body, Stored, decoded, described, json_response
from ontostore.model.answers import Classification
from ontostore.text.names import clean_name

MOST_OBJECTS = 1_000

router = APIRouter(prefix=ONTOLOGY)


class NewObject(Struct, frozen=True, forbid_unknown_fields=True):
    """Exactly one of `row` (values by column), `has` (attribute names) and `neighbours` (stored objects like it)."""

    name: str | None = None
    row: dict[str, str | int | float | bool | list[str] | None] | None = None
    has: list[str] | None = None
    neighbours: list[str] | None = None

    def __post_init__(self) -> None:
        if sum(given is not None for given in (self.row, self.has, self.neighbours)) != 1:
            raise ValueError("Each object needs exactly one of `row`, `has` and `neighbours`")


_Question = NewObject | list[NewObject]


@router.post("/classify", **described(Classification | list[Classification], request=_Question))
def classify(stored: Stored, body: Body) -> Response:
    """The most specific concepts of one new object, or of each in a list of up to 1,000. Nothing is stored."""
    asked = decoded(body, cast(type[_Question], _Question), '{"row": {"legs": 4}}')
    if isinstance(asked, list) and len(asked) > MOST_OBJECTS:
        raise TooLargeError(f"A request may hold {MOST_OBJECTS:,} objects at most. Send them in several batches.")
    try:
        answers = _answers(stored, asked if isinstance(asked, list) else [asked])
    except NotFoundError as error:
        raise InputError(str(error)) from None  # The URL is right, so 404 would mislead.
    return json_response(answers if isinstance(asked, list) else answers[0])


def _answers(stored: StoredOntology, objects: list[NewObject]) -> list[Classification]:
    rows = [each.row for each in objects if each.row is not None]
    of_rows = iter(stored.classify_all(rows) if rows else ())
    answers = []
    for position, each in enumerate(objects, 1):
        if each.row is not None:
            answer = next(of_rows)
        elif each.has is not None:
            answer = stored.classify(each.has)
        else:
            answer = stored.classify_neighbours(each.neighbours or ())
        is_named_by_row = each.row is not None and stored.schema.id in each.row
        name = clean_name(each.name or "") or (answer.object if is_named_by_row else str(position))
        answers.append(replace(answer, object=name))
    return answers
