"""An ontology that was made afresh, as the next version of a name, and what that would take away."""

from contextlib import suppress
from typing import Any, cast

from ontostore.api.linking import Linking
from ontostore.api.ontology import Ontology
from ontostore.api.publishing import Draft, with_lasting_ids
from ontostore.api.stored import StoredOntology
from ontostore.api.updating import curation_lost
from ontostore.errors import StoreError
from ontostore.evolve.dropped_options import dropped
from ontostore.evolve.identity import carried
from ontostore.evolve.rows import continuing
from ontostore.model.curation import Curation
from ontostore.model.objects import Used
from ontostore.text.formatting import counted, listed


def is_next_release(ontology: Ontology, earlier: StoredOntology) -> bool:
    """A damaged version must not keep a sound one from replacing it."""
    with suppress(StoreError):
        return ontology.origin.command == "import" and earlier.kind == "taxonomy" and bool(earlier.model.given_words)
    return False


def next_release(release: Ontology, linking: Linking | None, base: StoredOntology) -> Draft:
    """An imported file in the place of the one that the base was made from, under the base's edits."""
    from ontostore.kinds.taxonomy.made.reimporting import Reimport

    merged = Reimport(cast(Any, base.curated), cast(Any, release.model))
    notes = release.notes + merged.notes
    return Draft(merged.model, release.origin, notes, editor=lambda _: merged.edits, linking=linking)


def replacement(ontology: Ontology, earlier: StoredOntology | None, used: Used) -> Draft:
    """Only ids and words carry over from the earlier version."""
    model = ontology.model
    with suppress(StoreError):
        model = continuing(earlier.model, model, used) if earlier else model
    model, successors = with_lasting_ids(model, earlier)
    brought, lost = carried(ontology.curated, model) if ontology.curated.curation.terms else (Curation(), [])
    return Draft(model, ontology.origin, ontology.notes + lost, brought, successors=successors)


def settings_lost(earlier: StoredOntology | None, draft: Draft) -> str:
    with suppress(StoreError):
        if earlier:
            return listed(dropped(earlier.model, earlier.origin.size_options, draft.model, draft.origin.size_options))
    return ""


def losses_by_saving(ontology: Ontology, earlier: StoredOntology, used: Used) -> list[str]:
    if is_next_release(ontology, earlier):
        draft = next_release(ontology, None, earlier)
        losses = draft.notes[len(ontology.notes) :]
    else:
        draft = replacement(ontology, earlier, used)
        losses = [f"It would not keep {each}." for each in [settings_lost(earlier, draft)] if each]
    with suppress(StoreError):
        old, new = earlier.model, draft.model
        ids = [id for id in old.ids[1:] if id not in new.numbers] if old.lasting else []
        objects, curated = set(new.objects), curation_lost(earlier.curated, new)
        known = set(curated)
        for verb, noun, names in (
            ("drop what you have curated for", "concept", curated),
            ("take out", "concept", [label for label in map(earlier.curated.label_of, ids) if label not in known]),
            ("remove", "object", [name for name in old.objects if name not in objects]),
        ):
            if names:
                losses.append(f"It would {verb} {counted(len(names), noun)}: {listed(list(map(repr, names)), 5)}.")
    return losses
