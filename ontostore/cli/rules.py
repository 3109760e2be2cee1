"""`ontostore rules`."""

from typing import Annotated
from warnings import catch_warnings

import ontostore
from ontostore.cli import options
from ontostore.cli.output import note, say, say_json
from ontostore.cli.parameters import Option
from ontostore.model.answers import Implication
from ontostore.text.formatting import counted

MinConfidence = Annotated[
    str | None,
    Option(
        "--min-confidence", metavar="SHARE|P%", help="Add the rules with exceptions that hold this often: 0.9 or 90%."
    ),
]
MinSupport = Annotated[
    str | None,
    Option(
        "--min-support",
        metavar="N|P%",
        help="Only rules that at least this many objects bear out. By default all or, of too many, the commonest.",
    ),
]
MaxRules = Annotated[int | None, Option("--max-rules", metavar="N", help="Refuse more rules. By default 100,000.")]
TimeLimit = Annotated[
    float | None, Option("--time-limit", metavar="SECONDS", help="Refuse a longer search. By default 10.")
]


def rules(
    reference: options.Reference,
    then: Annotated[
        str | None, Option(metavar="COLUMN", help="Only a few short rules that conclude the values of this column.")
    ] = None,
    min_confidence: MinConfidence = None,
    min_support: MinSupport = None,
    max_rules: MaxRules = None,
    time_limit: TimeLimit = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """List the implications that hold in the data, and the associations that mostly do."""
    confidence = None if min_confidence is None else options.share_of(min_confidence, "--min-confidence")
    with ontostore.connect(store) as opened, catch_warnings(action="ignore", category=UserWarning):
        found = opened.get(reference).rules(
            min_confidence=confidence, min_support=min_support, max_rules=max_rules, time_limit=time_limit, then=then
        )
    if as_json:
        say_json(list(found))
    else:
        _say_rules(found, confidence, then)
    for line in found.notes:
        note(line)


def _say_rules(found: list[Implication], confidence: float | None, then: str | None) -> None:
    if found:
        say("support  rule" if confidence is None else "support  confidence  rule")
    for rule in found:
        say(f"{rule.support:>7,}  {'' if confidence is None else f'{_percent(rule):>10}  '}{_sentence(rule)}")
    exact = sum(rule.confidence == 1 for rule in found)
    associations = "" if confidence is None else f" and {counted(len(found) - exact, 'association rule')}"
    note(f"{counted(exact, 'implication')}{associations}.")
    if then is not None and confidence is None:
        note("These have no exception. For broader rules, add --min-confidence 90%.")


def _percent(rule: Implication) -> str:
    """A rule with an exception is never shown as certain."""
    return "100%" if rule.confidence == 1 else f"{min(rule.confidence, 0.999):.1%}"


def _sentence(rule: Implication) -> str:
    # What no object has implies every attribute, which is no use to read.
    conclusion = ", ".join(rule.conclusion) if rule.support else "(never)"
    return f"{', '.join(rule.premise) or '(always)'} → {conclusion}"
