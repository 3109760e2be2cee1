"""Splitting by a column whose values the recipe groups."""

import pandas as pd

import ontostore


def test_each_tag_of_a_group_gets_a_concept_below_it():
    tags = ["oak", "pine", "palm", "iron", "tin", "wool"]
    cells = [[one, other] for one in tags for other in tags if one < other] + [[tag] for tag in tags]
    groups = {"wood": ["oak", "pine", "palm"], "timber": ["oak", "pine"], "metal": ["iron", "tin"]}
    recipe = {"columns": {"made": {"type": "tags", "separator": ";", "groups": groups}}}
    taxonomy = ontostore.taxonomy(pd.DataFrame({"made": map(";".join, cells)}), by=["made"], recipe=recipe)
    ids = {frozenset(each.rule[0]["in"]): each.id for each in taxonomy.concepts if len(each.rule) == 1}
    assert ids.keys() == {*map(frozenset, groups.values()), *(frozenset([tag]) for tag in tags)}
    for tag, group in {"oak": "timber", "palm": "wood", "tin": "metal"}.items():
        assert (ids[frozenset([tag])], ids[frozenset(groups[group])]) in taxonomy.covers
