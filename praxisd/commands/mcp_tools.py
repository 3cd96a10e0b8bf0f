"""Commands as tools: a schema from each one's declaration, and a command line from a call."""

import inspect
from collections.abc import Mapping
from typing import Any

import click

from praxisd.commands import cli

READING = ("list", "show", "search", "lost")
WRITING = ("pulse", "add", "note", "promote", "close", "snooze", "restore", "outcome record")
_NOT_FOR_AGENTS = ("as_json", "host", "with_rules")
_JSON_TYPES = (
    (click.types.BoolParamType, "boolean"),
    (click.types.IntParamType, "integer"),
    (click.types.FloatParamType, "number"),
)


class CommandTool:
    def __init__(self, line: str) -> None:
        self.name = line.replace(" ", "_")
        self.read_only = line in READING
        self._words = line.split()
        command: Any = cli.root
        for word in self._words:
            command = command.get_command(click.Context(command), word)
        self.description = inspect.cleandoc(command.help)
        self._parameters: dict[str, click.Parameter] = {
            _name(parameter): parameter
            for parameter in command.params
            if parameter.name not in _NOT_FOR_AGENTS
        }
        self.schema = {
            "type": "object",
            "properties": {name: _schema(p) for name, p in self._parameters.items()},
            "required": [name for name, p in self._parameters.items() if p.required],
            "additionalProperties": False,
        }

    def command_line(self, arguments: Mapping[str, Any]) -> list[str]:
        """Of arguments that fit the schema. No value can be taken for an option."""
        options: list[str] = []
        positional: list[str] = []
        for name, parameter in self._parameters.items():
            if name not in arguments:
                continue
            given = arguments[name]
            values = given if isinstance(given, list) else [given]
            if not isinstance(parameter, click.Option):
                positional += map(str, values)
            elif parameter.is_flag:
                options += [f"--{name}"] if given else parameter.secondary_opts[:1]
            else:
                options += (f"--{name}={value}" for value in values)
        return [*self._words, *options, "--", *positional]


def tools() -> dict[str, CommandTool]:
    return {tool.name: tool for tool in map(CommandTool, (*READING, *WRITING))}


def _name(parameter: click.Parameter) -> str:
    """As `--help` and the pulse spell it."""
    return max(parameter.opts, key=len).lstrip("-")


def _schema(parameter: click.Parameter) -> dict[str, object]:
    kind = next((name for cls, name in _JSON_TYPES if isinstance(parameter.type, cls)), "string")
    schema: dict[str, object] = {"type": kind}
    if isinstance(parameter.type, click.Choice):
        schema["enum"] = list(parameter.type.choices)
    if parameter.multiple or parameter.nargs != 1:
        schema = {"type": "array", "items": schema}
    if isinstance(parameter, click.Option) and parameter.help:
        schema["description"] = parameter.help
    return schema
