"""A command is a function, and its annotated parameters are its arguments and options.

argparse does the parsing, because the libraries that read signatures take as long to import as a small build to run.
"""

import argparse
import inspect
from collections.abc import Callable, Iterator
from types import NoneType, UnionType
from typing import Any, NoReturn, get_args, get_origin

from ontostore.errors import InputError


class Argument:
    def __init__(self, *, metavar: str, help: str) -> None:
        self.metavar, self.help = metavar, help


class Option:
    """Without `flags`, it is spelt like its parameter."""

    def __init__(self, *flags: str, help: str, metavar: str | None = None) -> None:
        self.flags, self.metavar, self.help = flags, metavar, help


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _parameters(command: Callable[..., None]) -> Iterator[inspect.Parameter]:
    """`**group: Unpack[Group]` stands for the options of that TypedDict, of which it gets those that are given."""
    for parameter in inspect.signature(command).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            for name, annotation in get_args(parameter.annotation)[0].__annotations__.items():
                yield inspect.Parameter(name, parameter.KEYWORD_ONLY, default=argparse.SUPPRESS, annotation=annotation)
        else:
            yield parameter


def parser_for(name: str, command: Callable[..., None]) -> Parser:
    parser = Parser(f"ontostore {name}", description=command.__doc__, allow_abbrev=False)
    usage = ["%(prog)s"]
    for parameter in _parameters(command):
        kind, shape = get_args(parameter.annotation)
        is_switch = kind is bool and parameter.default is not True
        if isinstance(kind, UnionType):
            (kind,) = (each for each in get_args(kind) if each is not NoneType)
        required = parameter.default is parameter.empty
        settings: dict[str, Any] = {"help": shape.help.replace("%", "%%")}
        if not required:
            settings["default"] = parameter.default
        if kind is bool:
            settings["action"] = "store_true" if is_switch else argparse.BooleanOptionalAction
        elif get_origin(kind) is list and isinstance(shape, Option):
            settings |= {"action": "append", "metavar": shape.metavar}
        else:
            settings |= {"type": str if get_origin(kind) is list else kind, "metavar": shape.metavar}
        if isinstance(shape, Argument):
            many = get_origin(kind) is list
            parser.add_argument(
                parameter.name, nargs=("+" if required else "*") if many else None if required else "?", **settings
            )
            usage.append(f"{shape.metavar}{'…' * many}" if required else f"[{shape.metavar}{'…' * many}]")
        else:
            flags = shape.flags or ("--" + parameter.name.replace("_", "-"),)
            parser.add_argument(*flags, dest=parameter.name, required=required, **settings)
            usage += [f"{flags[0]} {shape.metavar}"] if required else []
    parser.usage = " ".join([*usage, "[OPTIONS]"])
    return parser


def as_flag(name: str, value: object = None) -> str:
    """How a Python keyword and its value are typed on the command line."""
    flag = f"--{'no-' if value is False else ''}{name.rstrip('_').replace('_', '-')}"
    if value is None or isinstance(value, bool):
        return flag
    is_bare = len(str(value).split()) == 1 and value not in (";", "|", ".", ",")
    return f"{flag} {value}" if is_bare else f'{flag} "{value}"'
