"""Drives the shell without a terminal, waiting for background work after each key."""

from subtui.api.request import Request
from subtui.files.samples import SAMPLES
from subtui.model.errors import InputError
from subtui.parallel import Pool
from subtui.tui.display import as_text
from subtui.tui.shell import Shell
from subtui.tui.theme import THEMES
from subtui.workspace.workspace import Session, Workspace


def keys_of(text):
    """Key names; a word that starts with ' is typed, with ␣ for a space."""
    for word in text.split():
        if word[0] == "'":
            yield from ("space" if character == "␣" else character for character in word[1:])
        else:
            yield word


class Driver:
    def __init__(self, data="synthetic", size=(80, 24), theme="dark", tab=None, **options):
        request = Request.of(options)
        self.session, self.size = Session(Pool(2)), size
        table = request.table(SAMPLES.get(data, data) if isinstance(data, str) else data)
        self.workspace = Workspace(table, request.settings, self.session)
        self.shell = Shell(self.session, THEMES[theme], tab)
        self.shell.attach(self.workspace)

    def paint(self):
        return self.shell.paint(*self.size)

    def settle(self):
        self.session.wait(self.paint)
        self.check()
        return self

    def check(self):
        for _, error in self.session.failures:
            if not isinstance(error, InputError):
                raise error

    def press(self, keys):
        self.settle()
        for key in keys_of(keys):
            self.shell.press(key)
            self.settle()
        return self

    @property
    def text(self):
        return as_text(self.settle().paint())
