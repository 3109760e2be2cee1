"""The `ontostore` command. It mirrors the Python API, and imports it only inside a command."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from ontostore import __version__
from ontostore.errors import OntostoreError

# Each command is the function of that name in that module, listed under that heading.
_COMMANDS = {
    "Make": {"build": "build", "approximate": "approximate", "add": "history", "merge": "history", "recipe": "recipe"},
    "Ask": {
        "classify": "classify",
        "find": "find",
        "bounds": "approximate",
        "rules": "rules",
        "query": "query",
        "show": "show",
        "list": "show",
        "diff": "diff",
    },
    "Publish": {"export": "export", "draw": "draw", "serve": "serve", "label": "history", "convert": "convert"},
    "Keep": {"dump": "backup", "restore": "backup", "check": "backup", "migrate": "backup", "drop": "history"},
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"ontostore {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the release.")
    ] = False,
) -> None:
    """Find the concept hierarchy in a table, keep it in a graph database, ask it questions, export OWL and SKOS."""


def make_app(first_word: str = "") -> typer.Typer:
    """With a command's name, only that command is loaded."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    is_command = any(first_word in commands for commands in _COMMANDS.values())
    for heading, commands in _COMMANDS.items():
        for name, module_name in commands.items():
            if name == first_word or not is_command:
                module = import_module(f"ontostore.cli.{module_name}")
                app.command(name, rich_help_panel=heading)(getattr(module, "list_" if name == "list" else name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        from ontostore.cli.progress import showing_progress

        with showing_progress():
            make_app(words[0] if words else "")(words, prog_name="ontostore")
    except OntostoreError as error:
        _fail(str(error), error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)
    except MemoryError:
        _fail("The memory ran out. Use fewer rows or columns, or raise --min-support.", 1)
    except OSError as error:
        _fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.", 1)
    except Exception as error:
        if os.environ.get("ONTOSTORE_DEBUG"):
            raise
        _fail(f"A fault in ontostore: {error!r}. Set ONTOSTORE_DEBUG=1 for the details, and please report it.", 1)


def _fail(message: str, status: int) -> None:
    from ontostore.cli.output import note

    note(f"Error: {message}")
    sys.exit(status)
