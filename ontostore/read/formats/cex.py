"""The XML of ConExp and ConExp-NG."""

from xml.etree import ElementTree

from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.sets import Sets
from ontostore.read import limits
from ontostore.read.names import given_names, given_objects
from ontostore.read.text import File

START = r"\s*(?:<\?xml[^>]*>\s*)?<ConceptualSystem"


def read_cex(file: File) -> Context:
    def refusal(cause: object) -> InputError:
        return InputError(f"{file.where} is not a whole ConExp file: {cause}. Save it again, or as a .cxt file.")

    limits.check(len(file.text), limits.RECORDS_BYTES, file.where, "bytes", "Save it as a .cxt file.")
    if "<!DOCTYPE" in file.text:
        raise refusal("it declares a document type, whose entities could expand without end")
    try:
        contexts = ElementTree.fromstring(file.text.lstrip()).findall("Contexts/Context")
    except ElementTree.ParseError as error:
        raise refusal(error) from None
    if len(contexts) > 1:
        raise InputError(f"{file.where} holds {len(contexts)} contexts. Save the one that is needed by itself.")
    if not contexts:
        raise refusal("it holds no context")
    attributes, objects = contexts[0].findall("Attributes/Attribute"), contexts[0].findall("Objects/Object")
    position = {attribute.get("Identifier"): index for index, attribute in enumerate(attributes)}
    try:
        rows = Sets.of(
            [position[has.get("AttributeIdentifier")] for has in row.iter("HasAttribute")] for row in objects
        )
    except KeyError as error:
        raise refusal(f"an object has the attribute {error}, which is not listed") from None
    return Context(
        given_objects([element.findtext("Name", "") for element in objects], "object"),
        given_names([element.findtext("Name", "") for element in attributes], "attribute"),
        rows,
    )
