"""The keymap as Textual's bindings. Each has its action's name as its id."""

from collections.abc import Iterable

from textual.binding import Binding, BindingType

from subtui.tui.keymap import KEYMAP, Key, Keymap, keys_for


def _listed(action: str, keys: Iterable[str]) -> str:
    """An action with no key gets a name that no terminal sends, which the user's keys replace."""
    return ",".join("comma" if key == "," else key for key in keys) or f"no_key_for_{action}"


def method_of(action: str) -> str:
    """Its name in Textual, which has a `toggle` of its own."""
    return "pick" if action == "toggle" else action


def _binding(key: Key, priority: bool) -> Binding:
    keys = _listed(key.action, key.keys)
    method = method_of(key.action)
    return Binding(keys, method, key.help, show=False, priority=priority, id=key.action)


def bindings_of(*sections: str, priority: bool = False) -> list[BindingType]:
    return [_binding(key, priority) for section in sections for key in KEYMAP[section]]


def view_bindings(view: str, footer: str) -> list[BindingType]:
    """Its keys, after one for each action that its `footer` may show, in that order."""
    keys = keys_for(KEYMAP, view)
    hints = [
        Binding(
            _listed(name, keys[name].keys[:1]),
            f"hint({name!r})",
            keys[name].hint,
            id=f"hint_{name}",
        )
        for name in footer.split()
    ]
    own = {key.action for key in KEYMAP[view]}
    shared = [_binding(key, False) for key in KEYMAP["moving"] if key.action not in own]
    return [*hints, *bindings_of(view), *shared]


def changes_in(keymap: Keymap) -> dict[str, str]:
    """What `App.set_keymap` needs to make the usual bindings those of this keymap."""
    changes = {}
    for section, keys in keymap.items():
        for key, usual in zip(keys, KEYMAP[section], strict=True):
            if key != usual:
                changes[key.action] = _listed(key.action, key.keys)
                changes[f"hint_{key.action}"] = _listed(key.action, key.keys[:1])
    return changes
