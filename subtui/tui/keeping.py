"""Saving the workspace: by itself as work is done, and to a file when asked."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from subtui.model.errors import InputError
from subtui.model.progress import Work
from subtui.tui.dialogs import Picker
from subtui.tui.paths import ask_for_path
from subtui.tui.tab import Host
from subtui.workspace import saved
from subtui.workspace.autosave import Autosave, Offer, discard, is_hard_won, offers_for
from subtui.workspace.snapshot import SUFFIX
from subtui.workspace.workspace import Workspace


class Keeper:
    """`reopen` puts another workspace in this one's place, given the autosave it came from."""

    def __init__(
        self,
        workspace: Workspace,
        host: Host,
        reopen: Callable[[Workspace, Path], object],
        restored: Path | None = None,
    ) -> None:
        self.workspace, self.host, self._reopen = workspace, host, reopen
        self.offers: list[Offer] = []
        session = workspace.session
        self._autosave = Autosave(
            lambda text: session.jobs.post(lambda: session.say(text)), restored
        )
        self._kept = self._saved = None if restored else workspace.version
        if not restored:
            session.jobs.start("looking for saved work", self._look(), self._offer)

    def _look(self) -> Work[list[Offer]]:
        yield from ()
        return offers_for(self.workspace.table)

    def _offer(self, offers: list[Offer]) -> None:
        self.offers = offers
        if offers:
            self.host.say(f"R restores unsaved work of {offers[0].when}: {offers[0].contents}")

    def keep(self) -> None:
        """Save in the background, if there is anything new."""
        if (version := self.workspace.version) != self._kept:
            self._kept = version
            self._autosave.keep(self.workspace.snapshot(self.host.current))

    def close(self, on_purpose: bool) -> None:
        """After a quit, only work that is hard to do again stays on offer."""
        self.keep()
        unsaved = self.workspace.version != self._saved
        self._autosave.close(unsaved and (not on_purpose or is_hard_won(self.workspace.snapshot())))

    def do_save(self) -> None:
        workspace = self.workspace

        def save(path: Path) -> None:
            version = workspace.version
            saved.save(workspace.snapshot(self.host.current), path)
            workspace.path, self._saved = path, version
            self.host.say(f"saved {path}")

        ask_for_path(
            self.host, workspace, "save the workspace", SUFFIX, (SUFFIX,), save, workspace.path
        )

    def do_restore(self) -> None:
        if not self.offers:
            raise InputError("no unsaved work on this table was left by an earlier run")
        choices: list[tuple[str, str, Offer | None]] = [
            (f"restore {each.when}", each.contents, each) for each in self.offers
        ]
        self.host.ask(
            Picker("unsaved work", [*choices, ("discard all of it", "", None)], self._restore)
        )

    def _restore(self, offer: Offer | None) -> None:
        workspace = self.workspace
        if offer is None:
            for each in self.offers:
                discard(each.path)
            self.offers = []
            return
        snapshot = replace(saved.load(offer.path, workspace.whole.table), origin=workspace.origin)
        self.close(on_purpose=True)
        for name in list(workspace.session.jobs.running):
            workspace.session.jobs.cancel(name)
        self._reopen(Workspace(snapshot, workspace.session, workspace.path), offer.path)
        self.host.say(f"restored {offer.contents}")
