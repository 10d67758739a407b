"""Saving the workspace: by itself as work is done, and to a file when asked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from subtui.files.options import ReadOptions
from subtui.files.writing import Stamp
from subtui.model.errors import InputError
from subtui.model.progress import Work
from subtui.tui.actions.paths import ask_for_path
from subtui.tui.dialogs import Picker
from subtui.tui.opening import Opening
from subtui.workspace import saved
from subtui.workspace.autosave import Autosave, Offer, discard, is_hard_won, offers_for
from subtui.workspace.state import MARKS, SUFFIX, Workspace

if TYPE_CHECKING:
    from subtui.tui.desk import Desk


def _substance(workspace: Workspace) -> tuple[object, ...]:
    """Changes when something worth saving does."""
    stages = [
        (stage.prepared, stage.searched and stage.hierarchy, stage.discovery, tuple(stage.pinned))
        for stage in workspace.stages
    ]
    return workspace.marks, workspace.results, workspace.truth, stages


def _leaves_out_more(now: ReadOptions, before: ReadOptions) -> bool:
    has_other_rows = now.where not in (None, before.where)
    has_other_columns = now.columns not in ((), before.columns)
    return has_other_rows or has_other_columns or not set(now.exclude) <= set(before.exclude)


def _nothing() -> None:
    pass


class Keeper:
    """`file` is the workspace's own, and `restored` the autosave that it came from."""

    def __init__(self, desk: Desk, file: Stamp | None, restored: Path | None) -> None:
        self.desk, self.bench = desk, desk.bench
        self.offers: list[Offer] = []
        session, workspace = desk.session, desk.workspace
        # What was carried over is only a part of its file, which is therefore not replaced unasked.
        self._file = None if workspace.carried else file
        self._autosave = Autosave(
            lambda text: session.background.post(lambda: session.say(text)),
            replaces=None if workspace.carried else restored,
        )
        self._saved = None if restored else _substance(workspace)
        self._kept, self._has_kept = self._saved, False
        self._restored = restored
        session.background.start("looking for saved work", self._look(workspace), self._offer)

    @staticmethod
    def _look(workspace: Workspace) -> Work[list[Offer]]:
        yield from ()
        return offers_for(workspace)

    def _offer(self, offers: list[Offer]) -> None:
        self.offers = [offer for offer in offers if offer.path != self._restored]
        if self.offers and not self._restored and not self.bench.workspace.carried:
            key, latest = self.desk.key_for("restore"), self.offers[0]
            self.desk.say(f"{key} restores unsaved work of {latest.when}: {latest.contents}")

    @property
    def is_saved(self) -> bool:
        """Whether there is nothing new, and the file still has what was saved to it."""
        is_intact = not self._file or Stamp.of(self._file.path) == self._file
        return is_intact and _substance(self.bench.workspace) == self._saved

    def keep(self) -> None:
        """Autosave in the background, if there is anything new."""
        if (substance := _substance(self.bench.workspace)) != self._kept:
            self._kept, self._has_kept = substance, True
            self._autosave.keep(self.bench.workspace)

    def _keep_now(self) -> None:
        """Also what is as it was opened, if that file has been replaced since."""
        self.keep()
        if not self._has_kept and not self.is_saved:
            self._autosave.keep(self.bench.workspace)
        self._autosave.flush()

    def leave(self, then: Callable[[], object]) -> None:
        """Autosave, and go on; but ask first if that failed and work would be lost."""
        if self.is_saved or not is_hard_won(self.bench.workspace):
            then()
            return
        self._keep_now()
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
        self.desk.ask(Picker(self._autosave.failure, choices, lambda chosen: chosen()))

    def close(self, on_purpose: bool) -> None:
        """After a quit, a quick search or discovery alone does not stay on offer."""
        self._keep_now()
        is_wanted = not on_purpose or is_hard_won(self.bench.workspace)
        self._autosave.close(keep=is_wanted and not self.is_saved)

    def save(self, then: Callable[[], object] = _nothing) -> None:
        def write(path: Path) -> None:
            workspace = self.bench.workspace
            saved.save(workspace, path)
            self._file, self._saved = Stamp.of(path), _substance(workspace)
            self.desk.say(f"saved {path}")
            then()

        ask_for_path(self.desk, "save the workspace", SUFFIX, (SUFFIX,), write, self._file)

    @property
    def path(self) -> Path | None:
        """The file that holds the workspace as it is now, if there is one."""
        return self._file.path if self._file and self.is_saved else None

    def restore(self) -> None:
        if not self.offers:
            raise InputError("no unsaved work on this table was left by an earlier run")
        choices: list[tuple[str, str, Offer | None]] = [
            (f"restore {each.when}", each.contents, each) for each in self.offers
        ]
        choices.append(("discard all of it", "", None))
        self.desk.ask(Picker("unsaved work", choices, self._restore))

    def _restore(self, offer: Offer | None) -> None:
        if offer is None:
            for each in self.offers:
                discard(each.path)
            self.offers = []
            return
        now = self.bench.workspace
        workspace = saved.load(offer.path, now.whole.table, now.origin)
        if _leaves_out_more(now.origin.read, workspace.origin.read):
            carried = "restored the marks only: the rest was made with rows or columns left out now"
            workspace = replace(now, marks=workspace.marks, carried=carried).with_view(colour=MARKS)

        async def reopen() -> None:
            await self.desk.attach(Opening(workspace, self.bench.session.pool), offer.path)
            self.desk.say(workspace.carried or workspace.reread or f"restored {offer.contents}")

        def swap() -> None:
            self.desk.close(on_purpose=True)
            self.desk.call_later(reopen)

        self.leave(swap)
