"""The tabs, by name. Each is imported when it is first opened, which speeds the start."""

from importlib import import_module

from subtui.tui.tab import Tab


def tab_type(name: str) -> type[Tab]:
    return getattr(import_module(f"subtui.tui.tabs.{name}"), f"{name.capitalize()}Tab")
