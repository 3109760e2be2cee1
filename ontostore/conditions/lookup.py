"""Conditions as the properties by which the printed query tests them."""

from ontostore.model.lookup import Properties
from ontostore.model.scaling import Scaling


def attribute_tests(scaling: Scaling) -> dict[str, Properties]:
    """For each column, lists of one length: attribute numbers, and the word or the interval that gives each."""
    columns: dict[str, Properties] = {}
    for number, condition in enumerate(each.condition for each in scaling.attributes):
        tests = columns.setdefault(condition.column, {"attributes": [], "given_by": [], "lows": [], "highs": []})
        if condition.is_interval:
            tests["attributes"].append(number)
            tests["lows"].append(float(condition.ends[0]))
            tests["highs"].append(float(condition.ends[1]))
        else:
            words = condition.values or ["yes" if condition.yes else "no"]
            tests["attributes"] += [number] * len(words)
            tests["given_by"] += words
    return columns
