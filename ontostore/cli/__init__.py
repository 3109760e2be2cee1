"""The `ontostore` command. It mirrors the Python API."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from ontostore import __version__
from ontostore.cli.output import note
from ontostore.cli.parameters import as_flag, parser_for
from ontostore.cli.progress import showing_progress
from ontostore.cli.terminal import guarding_output, visible
from ontostore.errors import InputError, OntostoreError, not_found, spelling_options

# The commands under each heading. Each is a function of that name in that module.
_COMMANDS = {
    "Make": {
        "taxonomy": "taxonomy",
        "build": "build",
        "approximate": "approximate",
        "factors": "factors",
        "import": "vocabulary",
        "recipe": "recipe",
    },
    "Ask": {
        "classify": "classify",
        "find": "find",
        "bounds": "approximate",
        "rules": "rules",
        "reducts": "factors",
        "coverage": "factors",
        "query": "query",
        "cypher": "printing",
        "sql": "printing",
        "show": "show",
        "list": "show",
    },
    "Curate": {f"curate {name}": "curate" for name in ("add", "edit", "move", "retire", "file", "import", "scheme")}
    | {"curate define": "advice", "review": "advice", "match": "advice", "label": "curate"},
    "Change": {"update": "rows", "add": "rows", "remove": "rows", "merge": "rows"},
    "Look back": {"log": "log", "diff": "diff", "undo": "history", "revert": "history"},
    "Publish": {"release": "history", "export": "export", "draw": "draw", "serve": "serve", "convert": "convert"},
    "Keep": dict.fromkeys(["dump", "restore", "check", "archive", "migrate"], "backup") | {"drop": "history"},
}

_MODULE_OF = {name: module for commands in _COMMANDS.values() for name, module in commands.items()}


def _command(name: str) -> Callable[..., None]:
    if name not in _MODULE_OF:
        hint = " Options come after the command." if name.startswith("-") else ""
        raise InputError(f"{not_found('command', name, _MODULE_OF)}{hint}")
    module = import_module(f"ontostore.cli.{_MODULE_OF[name]}")
    command: Callable[..., None] = getattr(module, f"{name}_" if name in ("list", "import") else name.replace(" ", "_"))
    return command


def _overview() -> str:
    lines = [
        "usage: ontostore COMMAND [ARGUMENTS] [OPTIONS]",
        "",
        "Find a table's concept hierarchy or import yours, keep it in a graph database, ask it, export OWL and SKOS.",
    ]
    for heading, commands in _COMMANDS.items():
        lines += ["", f"{heading}:"]
        lines += [f"  {name:<14} {(_command(name).__doc__ or '').partition(chr(10))[0]}" for name in commands]
    return "\n".join([*lines, "", "`ontostore COMMAND --help` says more, and `ontostore --version` gives the release."])


def _run(words: list[str]) -> None:
    if words[:1] == ["curate"]:
        words = [" ".join(words[:2]), *words[2:]] if words[1:] and not words[1].startswith("-") else []
    if not words or words[0] in ("-h", "--help"):
        print(_overview())
    elif words[0] == "--version":
        print(f"ontostore {__version__}")
    else:
        command = _command(words[0])
        parser = parser_for(words[0], command)
        # Only the intermixed parser finds an optional FILE after options, and only the plain one honours `--`.
        given = parser.parse_args(words[1:]) if "--" in words else parser.parse_intermixed_args(words[1:])
        with guarding_output(), showing_progress(), spelling_options(as_flag):
            command(**vars(given))
    sys.stdout.flush()


def command_line() -> NoReturn:
    """The program itself. Most of its objects come from imports, and sweeping those takes a tenth of a short run."""
    gc.set_threshold(100_000)
    # By default SIGTERM ends Python on the spot, and would leave a half-written file beside an output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        main()
    finally:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except OntostoreError as error:
        _fail(str(error), error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except MemoryError:
        _fail("The memory ran out. Use fewer rows or columns, or raise --min-support.", 1)
    except OSError as error:
        _fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.", 1)
    except Exception as error:
        if os.environ.get("ONTOSTORE_DEBUG"):
            raise
        _fail(f"A fault in ontostore: {error!r}. Set ONTOSTORE_DEBUG=1 for the details, and please report it.", 1)
    sys.exit(0)


def _fail(message: str, status: int) -> NoReturn:
    note(visible(f"Error: {message}"))
    sys.exit(status)
