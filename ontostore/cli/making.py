"""Making and saving a new ontology, with a report on how well it predicts if one is asked for."""

from collections.abc import Callable, Iterator

import ontostore
from ontostore.api.ontology import Ontology
from ontostore.api.store import Store
from ontostore.api.stored import StoredOntology
from ontostore.cli import options
from ontostore.cli.output import note, say, say_saved, weight_lines
from ontostore.cli.tree import tree_lines
from ontostore.model.answers import Holdout
from ontostore.text.formatting import counted

_LABELS_SHOWN = 30
_TREE_SHOWN = 80  # concepts of an imported vocabulary, which its owner knows


def store_made(
    make: Callable[..., Ontology],
    source: str | None,
    given: options.Making,
    stored_source: Callable[[Store, str], StoredOntology | None] = lambda *_: None,
) -> None:
    """`make` gets the rows, and the options that say how to read them."""
    reading = {key: value for key, value in given.items() if key in options.FirstReading.__annotations__}
    name, cypher, server = given.get("name"), given.get("cypher"), given.get("server")
    as_json = given.get("as_json", False)
    with ontostore.connect(given.get("store")) as store:
        crisp = stored_source(store, source) if source and cypher is server is None else None
        # Under the lattice's own name, it would hide the lattice from every command that takes the latest version.
        name = options.name_for(source, f"{crisp.name}-approximate" if crisp and name is None else name)
        ontology = make(crisp or options.rows_from(store, source, cypher, server), **reading)
        tested = None if (share := given.get("holdout")) is None else ontology.holdout(share)
        stored = store.save(name, ontology, message=given.get("message"), link=given.get("link"))
        more = {"weights": ontology.model.weights, "holdout": tested}
        say_saved(stored, as_json, {key: value for key, value in more.items() if value})
        for line in weight_lines(ontology):
            note(line)
        for line in holdout_lines(tested) if tested and not as_json else ():
            say(line)
        if ontology.model.is_outline and not as_json:
            say("\n".join(["", *tree_lines(stored, whole_up_to=_TREE_SHOWN if stored.model.given_words else None)]))


def holdout_lines(tested: Holdout) -> Iterator[str]:
    yield (
        f"Built again from {counted(tested.trained, 'row')} ({counted(tested.concepts, 'concept')}), "
        f"and tested on {tested.tested:,} others:"
    )
    yield f"  right    {tested.accuracy:6.1%}  (the commonest label alone: {tested.baseline:.1%})"
    if tested.broader:
        yield f"           {tested.broader:6.1%}  (of all: right, but more general than where they are filed)"
    of_those = "" if tested.sure_accuracy is None else f"  (of those, right: {tested.sure_accuracy:.1%})"
    yield f"  sure     {tested.sure:6.1%}{of_those}"
    yield f"  unknown  {tested.unknown:6.1%}"
    yield f"Confidence differed from accuracy by {100 * tested.calibration_error:.1f} points on average."
    yield "Recall, the share of each label's rows that were recognised:"
    commonest = sorted(tested.labels, key=lambda each: -each.tested)[:_LABELS_SHOWN]
    width = max(len(each.label) for each in commonest)
    yield from (f"  {each.label:{width}}  {each.recall:6.1%}  of {each.tested:,}" for each in commonest)
    if len(tested.labels) > len(commonest):
        yield f"  and {counted(len(tested.labels) - len(commonest), 'rarer label')}, which --json lists"
