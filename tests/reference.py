"""docs/reference.md, made from the commands' options and the public docstrings. Run `python -m tests.reference`."""

import ast
import inspect
import re
from pathlib import Path
from textwrap import dedent

import ontostore
from ontostore import cli
from ontostore.api.curator import Curator
from ontostore.cli.parameters import parser_for
from ontostore.estimators import OntologyClassifier

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"

# Every example starts from this.
SETUP = """\
import ontostore

store = ontostore.connect()
instruments = store.save("instruments", ontostore.taxonomy("examples/instruments.csv"))
animals = store.save("animals", ontostore.build("examples/animals.csv"))
"""

# What a program may rely on. The classes have further members, for the front ends.
MEMBERS = {
    ontostore.Ontology: "kind counts concepts labels covers attributes iter_concepts diff bounds overlaps holdout "
    "review match classify classify_all iter_answers classify_table classify_to classify_object classify_neighbours "
    "write_answers find rules coverage reducts export to_rdflib sql draw to_dataframe to_networkx scheme",
    ontostore.StoredOntology: "reference tag query label",
    ontostore.Store: "save get list versions add update remove revert log undo release curate merge diff cypher "
    "losses losses_by_saving drop archive dump restore check migrate close",
    Curator: "add edit move retire file decide define import_ scheme",
}


def public_names():
    """Each public name, with what it stands for, in the order of the page."""
    named = {name: getattr(ontostore, name) for name in ontostore.__all__} | {"Curator": Curator}
    errors = {name for name in named if name.endswith("Error")}
    for name in sorted(named, key=lambda name: (name in errors, inspect.isclass(named[name]), name == "Curator")):
        yield name, named[name]
        for member in MEMBERS.get(named[name], "").split():
            yield f"{name}.{member}", inspect.getattr_static(named[name], member)
    yield "estimators.OntologyClassifier", OntologyClassifier
    for name in ontostore.rough.__all__:
        yield f"rough.{name}", getattr(ontostore.rough, name)


def command_section(name):
    parser = parser_for(name, cli._command(name))
    usage = (parser.usage % {"prog": parser.prog}).strip()
    rows = [
        f"| `{' '.join(filter(None, [', '.join(action.option_strings), action.metavar]))}` | {action.help % {}} |"
        for action in parser._actions[1:]
    ]
    table = "\n".join(re.sub(r"(?<=\S)\|(?=\S)", r"\\|", row) for row in rows)
    return f"### `{usage}`\n\n{inspect.cleandoc(parser.description)}\n\n| give | for |\n| --- | --- |\n{table}"


def signature(function):
    """As it is written, but without types, which the docstring gives in words."""
    arguments = ast.parse(dedent(inspect.getsource(function))).body[0].args
    arguments.args = [each for each in arguments.args if each.arg != "self"]
    for each in ast.walk(arguments):
        each.annotation = None
    return f"({ast.unparse(arguments)})"


def python_section(name, thing):
    text = re.sub(r"(?ms)^>>> .*", lambda example: f"```pycon\n{example[0]}\n```", inspect.getdoc(thing))
    call = f"`{name}{signature(thing)}`\n\n" if inspect.isfunction(thing) else ""
    level = "####" if name.partition(".")[0] in (each.__name__ for each in MEMBERS) and "." in name else "###"
    return f"{level} {name}\n\n{call}{text.replace('  # doctest: +SKIP', '')}"


def page():
    sections = [
        "# Reference",
        "This page is generated from the code, and lists every [command](#commands) and every public\n"
        "[Python name](#python). For an introduction, read [Commands](commands.md) or [Python](python.md).",
        "## Commands",
        *map(command_section, cli._MODULE_OF),
        "## Python",
        f"Each example starts from this, in an empty store:\n\n```python\n{SETUP}```",
        *(python_section(*each) for each in public_names()),
    ]
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
