"""The commands that look after a store: `dump`, `restore`, `check` and `migrate`."""

from pathlib import Path
from typing import Annotated
from warnings import catch_warnings

import ontostore
from ontostore.cli import options
from ontostore.cli.output import note, say, say_json, say_saved, summary_of
from ontostore.cli.parameters import Argument, Option
from ontostore.errors import StoreError
from ontostore.model.answers import Problem
from ontostore.text.formatting import counted, listed


def dump(
    reference: Annotated[str, Argument(metavar="NAME", help="NAME@2 is one version, and a bare NAME all of them.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")],
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Write versions to one engine-neutral file, for backup or for another store."""
    with ontostore.connect(store) as opened:
        numbers = opened.dump(reference, output)
    if as_json:
        say_json({"file": str(output), "versions": numbers})
    else:
        say(f"Wrote {counted(len(numbers), 'version')} to {output}")


def restore(
    source: Annotated[Path, Argument(metavar="FILE", help="A dump.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="By default the name in the dump.")] = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Store a dump's versions under their own numbers. Nothing is ever overwritten."""
    with ontostore.connect(store) as opened:
        restored = opened.restore(source, name=name)
        if as_json:
            say_json(summary_of(restored[-1]) | {"versions": [stored.version for stored in restored]})
        else:
            for stored in restored:
                say_saved(stored, as_json)


def check(
    reference: Annotated[str | None, Argument(metavar="NAME", help="By default the whole store.")] = None,
    repair: Annotated[bool, Option(help="Rebuild a damaged graph from its copy. Your edges and links stay.")] = False,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Verify counts, hashes and the order, and name any damage."""
    with ontostore.connect(store) as opened:
        report = opened.check(reference, repair=repair)
    repaired = getattr(report, "repaired", [])
    if as_json:
        say_json(report)
    else:
        for problem in (*repaired, *report.problems):
            say(f"{problem.where}: {problem.what}")
        if repaired:
            say(f"Repaired {_places(repaired)}.")
        elif not report.problems:
            say(f"Checked {counted(len(report.checked), 'version')} in {opened.location}: no damage.")
    if report.problems:
        advice = "" if repair else " If it is in a graph, `check --repair` rebuilds that in place."
        raise StoreError(f"Found damage in {_places(report.problems)}.{advice}")


def _places(problems: list[Problem]) -> str:
    return ", ".join(dict.fromkeys(problem.where for problem in problems))


def archive(
    name: Annotated[str, Argument(metavar="NAME", help="An ontology.")],
    keep: Annotated[int, Option(metavar="N", help="How many of the latest versions keep their graphs.")] = 1,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Keep old versions as compressed copies only. A graph is rebuilt when a question needs it."""
    with ontostore.connect(store) as opened, catch_warnings(record=True, action="always", category=UserWarning) as said:
        archived = opened.archive(name, keep=keep)
    for warning in said:
        note(str(warning.message))
    if as_json:
        say_json({"archived": [int(each.rpartition("@")[2]) for each in archived]})
    else:
        say(f"Archived {listed(archived)}" if archived else "There is nothing more to archive.")


def migrate(
    bare_labels: Annotated[
        bool | None, Option(help="In Neo4j: whether our nodes also carry labels such as Concept.")
    ] = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Bring the store's schema up to date now. Otherwise that happens at the first write."""
    with ontostore.connect(store) as opened:
        applied = opened.migrate(bare_labels=bare_labels)
    if bare_labels is not None:
        note(f"Our nodes carry {'their bare labels too' if bare_labels else 'only labels that start with Ontostore'}.")
    if as_json:
        say_json({"applied": applied})
    else:
        say(f"Applied {', '.join(applied)}." if applied else "The store is up to date.")
