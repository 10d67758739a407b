"""The optional file of preferences."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from subtui.model.errors import InputError, unknown

_PER_RUN = ("as_json", "output", "force", "model_only")


def config_path() -> Path:
    from platformdirs.unix import Unix

    return Unix("subtui").user_config_path / "config.toml"


def configure(context: click.Context, commands: Mapping[str, click.Command]) -> None:
    """Make its theme and defaults the options' defaults, and its keys the context's object."""
    if not os.path.isfile(path := config_path()):  # noqa: PTH113
        return
    import tomllib

    from subtui.tui.keymap import rebound

    options = (each for command in commands.values() for each in command.params)
    known = {
        each.name: each
        for each in options
        if isinstance(each, click.Option) and each.name and each.name not in _PER_RUN
    }
    try:
        config: dict[str, Any] = tomllib.loads(path.read_text("utf-8-sig"))
        keys, defaults = config.pop("keys", {}), config.pop("defaults", {})
        if not isinstance(keys, dict) or not isinstance(defaults, dict):
            raise InputError("keys and defaults must be tables, as [keys]")
        for name in (defaults := config | defaults).keys() - known.keys():
            raise unknown("setting", name, known)
        context.obj = {
            action: " ".join(map(str, each)) if isinstance(each, list) else str(each)
            for action, each in keys.items()
        }
        rebound(context.obj)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    for name, value in defaults.items():
        defaults[name] = [value] if known[name].multiple and not isinstance(value, list) else value
    context.default_map = dict.fromkeys(commands, defaults)
