"""Learning concepts below the large ones that people made."""

import numpy as np
from msgspec import structs

from ontostore.classify.holding import mask_of
from ontostore.conditions.rules import Rule, implies
from ontostore.kinds.taxonomy.learn import learn_rules
from ontostore.kinds.taxonomy.made.model import MadeTaxonomy
from ontostore.kinds.taxonomy.members import members_of
from ontostore.model.recipe import TaxonomyRecipe
from ontostore.prepare import take_rows
from ontostore.progress import report

LARGE = 40  # members, from which a concept without children is worth splitting
_MOST_SPLIT = 100
_MOST_BELOW = 12


def grafts(model: MadeTaxonomy, banned: set[Rule], room: int) -> dict[Rule, str]:
    """New rules, each with the id of its parent.

    Whatever meets a rule becomes a member of the parent, so a rule that any other object meets is left out.
    """
    leaves = np.flatnonzero((model.children.sizes == 0) & (model.sizes >= LARGE))
    large = [each for each in (model.largest_first(leaves) if len(leaves) else ()) if model.is_made(model.ids[each])]
    table, recipe = model.table, structs.replace(model.recipe, taxonomy=TaxonomyRecipe())
    found: dict[Rule, str] = {}
    for done, concept in enumerate(large[:_MOST_SPLIT] if table.columns else ()):
        report("Splitting large concepts", done, len(large[:_MOST_SPLIT]))
        members, id = model.members(concept), model.ids[concept]
        rules = learn_rules(take_rows(table, members), recipe)[1:]
        others = [*filter(None, model.rules.rules), *found]
        kept: list[Rule] = []
        for rule, line in zip(rules, members_of(rules, table), strict=True):
            meets = mask_of(line, len(table.objects))
            is_within = meets.sum() == meets[members].sum() < len(members)
            if is_within and rule not in banned and not any(implies(rule, one) or implies(one, rule) for one in others):
                kept.append(rule)
        found |= dict.fromkeys(kept[: max(0, min(_MOST_BELOW, room - len(found)))], id)
    return found
