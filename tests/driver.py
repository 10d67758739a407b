"""Drives the shell without a terminal, waiting for background work after each key."""

from dataclasses import replace

from subtui.api.clustering import algorithms_of
from subtui.api.given import clusterings_of, truth_of
from subtui.api.request import Request
from subtui.files.samples import SAMPLES
from subtui.model.errors import InputError
from subtui.parallel import Pool
from subtui.tui.display import as_text
from subtui.tui.shell import Shell
from subtui.tui.theme import THEMES
from subtui.workspace.session import Session
from subtui.workspace.workspace import Workspace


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
        request = Request.of(options)
        self.session, self.size = Session(Pool(2)), size
        start = request.open(SAMPLES.get(data, data) if isinstance(data, str) else data)
        given = [each for one in results for each in clusterings_of(one, start.table)]
        start = replace(start, results=(*start.results, *given), truth=truth_of(truth, start.table))
        self.shell = Shell(self.session, THEMES[theme], tab)
        self.shell.attach(Workspace(start, self.session))
        if cluster:
            self.workspace.results.run(self.workspace.prepared, algorithms_of(cluster))

    @property
    def workspace(self):
        return self.shell.workspace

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
