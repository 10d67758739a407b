"""Saving the workspace: by itself as work is done, and to a file when asked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from subtui.files.writing import Stamp
from subtui.model.errors import InputError
from subtui.model.progress import Work
from subtui.tui.dialogs import Picker
from subtui.tui.opening import Opening
from subtui.tui.paths import ask_for_path
from subtui.tui.tab import Host
from subtui.workspace import saved
from subtui.workspace.autosave import Autosave, Offer, discard, is_hard_won, offers_for
from subtui.workspace.state import SUFFIX, Workspace
from subtui.workspace.workbench import Workbench


def _substance(workspace: Workspace) -> tuple[object, ...]:
    """Changes when something worth saving does."""
    stages = [
        (stage.prepared, stage.searched and stage.hierarchy, stage.discovery, tuple(stage.pinned))
        for stage in workspace.stages
    ]
    return workspace.marks, workspace.results, workspace.truth, stages


def _nothing() -> None:
    pass


class Keeper:
    """`file` is the workspace's own, and `restored` the autosave that it came from.

    `reopen` puts another workspace in this one's place, given that one's autosave.
    """

    def __init__(
        self,
        bench: Workbench,
        host: Host,
        reopen: Callable[[Opening, Path], object],
        file: Stamp | None,
        restored: Path | None,
    ) -> None:
        self.bench, self.host, self._reopen = bench, host, reopen
        self.offers: list[Offer] = []
        session, workspace = bench.session, bench.workspace
        # What was carried over is only a part of its file, which is therefore not replaced unasked.
        self._file = None if workspace.carried else file
        self._autosave = Autosave(
            lambda text: session.background.post(lambda: session.say(text)),
            replaces=None if workspace.carried else restored,
        )
        self._kept = self._saved = None if restored else _substance(workspace)
        if not restored:
            session.background.start("looking for saved work", self._look(workspace), self._offer)

    @staticmethod
    def _look(workspace: Workspace) -> Work[list[Offer]]:
        yield from ()
        return offers_for(workspace)

    def _offer(self, offers: list[Offer]) -> None:
        self.offers = offers
        if offers and not self.bench.workspace.carried:
            self.host.say(f"R restores unsaved work of {offers[0].when}: {offers[0].contents}")

    @property
    def is_saved(self) -> bool:
        return _substance(self.bench.workspace) == self._saved

    def keep(self) -> None:
        """Autosave in the background, if there is anything new."""
        if (substance := _substance(self.bench.workspace)) != self._kept:
            self._kept = substance
            self._autosave.keep(self.bench.workspace)

    def leave(self, then: Callable[[], object]) -> None:
        """Autosave, and go on; but ask first if that failed and work would be lost."""
        if self.is_saved or not is_hard_won(self.bench.workspace):
            then()
            return
        self.keep()
        self._autosave.flush()
        if self._autosave.failure:  # there may be room by now
            self._autosave.keep(self.bench.workspace)
            self._autosave.flush()
        if not self._autosave.failure:
            then()
            return
        choices: list[tuple[str, str, Callable[[], object]]] = [
            ("save it to a file", self.bench.workspace.contents, partial(self.save, then)),
            ("go on without it", "and lose that work", then),
        ]
        self.host.ask(Picker(self._autosave.failure, choices, lambda chosen: chosen()))

    def close(self, on_purpose: bool) -> None:
        """After a quit, a quick search or discovery alone does not stay on offer."""
        self.keep()
        is_wanted = not on_purpose or is_hard_won(self.bench.workspace)
        self._autosave.close(keep=is_wanted and not self.is_saved)

    def do_save(self) -> None:
        self.save(_nothing)

    def save(self, then: Callable[[], object]) -> None:
        def write(path: Path) -> None:
            workspace = self.bench.workspace
            saved.save(workspace, path)
            self._file, self._saved = Stamp.of(path), _substance(workspace)
            self.host.say(f"saved {path}")
            then()

        workspace = self.bench.workspace
        ask_for_path(
            self.host, workspace, "save the workspace", SUFFIX, (SUFFIX,), write, self._file
        )

    @property
    def path(self) -> Path | None:
        """The file that holds the workspace as it is now, if there is one."""
        is_current = self._file and self.is_saved and not self._file.is_stale
        return self._file.path if self._file and is_current else None

    def do_restore(self) -> None:
        if not self.offers:
            raise InputError("no unsaved work on this table was left by an earlier run")
        choices: list[tuple[str, str, Offer | None]] = [
            (f"restore {each.when}", each.contents, each) for each in self.offers
        ]
        choices.append(("discard all of it", "", None))
        self.host.ask(Picker("unsaved work", choices, self._restore))

    def _restore(self, offer: Offer | None) -> None:
        if offer is None:
            for each in self.offers:
                discard(each.path)
            self.offers = []
            return
        now = self.bench.workspace
        workspace = saved.load(offer.path, now.whole.table, now.origin)

        def swap() -> None:
            self.close(on_purpose=True)
            self.bench.session.background.cancel_all()
            self._reopen(Opening(workspace, file=self._file), offer.path)
            self.host.say(workspace.carried or f"restored {offer.contents}")

        self.leave(swap)
