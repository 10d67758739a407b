"""Drives the shell without a terminal, waiting for background work after each key."""

from subtui.api.exploring import opening
from subtui.files.samples import SAMPLES
from subtui.model.errors import InputError
from subtui.model.progress import finish
from subtui.parallel import Pool
from subtui.tui.display import as_text
from subtui.tui.shell import Shell
from subtui.tui.theme import THEMES
from subtui.workspace.session import Session


def keys_of(text):
    """Key names; a word that starts with ' is typed, with ␣ for a space."""
    for word in text.split():
        if word[0] == "'":
            yield from ("space" if character == "␣" else character for character in word[1:])
        else:
            yield word


class Driver:
    def __init__(
        self,
        data="synthetic",
        size=(80, 24),
        theme="dark",
        tab=None,
        cluster=(),
        results=(),
        truth=None,
        **options,
    ):
        self.session, self.size = Session(Pool(2)), size
        options |= {"cluster": cluster, "result": results, "truth": truth, "threads": 2}
        data = SAMPLES.get(data, data) if isinstance(data, str) else data
        self.shell = Shell(self.session, THEMES[theme], tab)
        self.shell.attach(finish(opening(data, options, self.session)))

    @property
    def workspace(self):
        return self.shell.bench.workspace

    @property
    def scenery(self):
        return self.shell.scenery

    def paint(self):
        return self.shell.frame(*self.size)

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
