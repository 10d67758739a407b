"""Select: from a frame's views to the few findings that add information."""

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.dips import find_dips
from subtui.discovery.evidence import judge
from subtui.discovery.finding import Finding
from subtui.discovery.frame import Frame
from subtui.discovery.labels import explained, joint, singles_out
from subtui.discovery.partitions import by_consensus, from_dip, looked_into
from subtui.discovery.space import across, space_of
from subtui.discovery.views import find_blocks
from subtui.model.arrays import Array
from subtui.model.progress import Progress, Work
from subtui.model.text import count, listed
from subtui.parallel import Pool


class Selection:
    """The findings so far, and the `reasons` for keeping or dropping what was proposed."""

    def __init__(self, frame: Frame, pool: Pool) -> None:
        self._frame, self._pool = frame, pool
        self._kept: list[Finding] = []
        self._leading: list[Finding] = []
        self._settled = np.zeros(len(frame.columns), bool)  # codes whose dips can be no news
        self._doubted = frame.bent.copy()  # codes whose dips only count if they lead to a gap
        self.reasons: list[str] = []
        self.tried = 0

    def run(self) -> Work[list[Finding]]:
        """The numbers are tried alone first, since text columns are often known classes.

        Until the end, the partial result is the finding that leads so far.
        """
        numbers = np.flatnonzero(self._frame.numeric)
        blocks = find_blocks(self._frame, numbers, self._pool)
        self._say_blocks(blocks, numbers)
        for done, block in enumerate(blocks):
            yield Progress("trying views", done, len(blocks))
            findings = self._examine(block, len(blocks))
            for found in findings:
                self._offer(found)
            if findings and self._kept:
                yield Progress("trying views", done, len(blocks), self._ranked()[0])
            if len(findings) == 1 and findings[0].space.is_wide:
                self._try_across(findings[0], len(blocks))
        if len(numbers):
            yield Progress("trying single columns")
            self._try_dips(numbers)
        if len(numbers) < len(self._frame.columns):
            yield Progress("trying categories")
            self._try_categories()
        ranked = self._ranked()
        for found in ranked[parameters.MOST_ALTERNATIVES :]:
            self.reasons.append(f"left out the {found}: others show in more columns")
        return ranked[: parameters.MOST_ALTERNATIVES]

    def _ranked(self) -> list[Finding]:
        return sorted(self._kept, key=lambda found: (found not in self._leading, -found.weight))

    def _say(self, codes: Array, text: str) -> None:
        self.reasons.append(f"{listed(self._frame.names(codes), 3)}: {text}")

    def _say_blocks(self, blocks: list[Array], codes: Array) -> None:
        if len(alone := np.setdiff1d(codes, np.concatenate([codes[:0], *blocks]))):
            self._say(alone, "related to no other number, so each is only tried alone")

    def _examine(self, codes: Array, views: int) -> list[Finding]:
        self.tried += 1
        if not (space := space_of(self._frame, codes)):
            self._say(codes, "dropped: too few rows have these cells")
            return []
        verdict = judge(self._frame, space, views, self._pool)
        self._settled[np.setdiff1d(codes, verdict.codes)] = True
        if 0 < len(verdict.codes) < len(codes):
            self._say(
                np.setdiff1d(codes, verdict.codes), "not tested: it follows from other columns"
            )
        self._say(codes, str(verdict))
        self._doubted[codes] = True
        if not verdict.beats_chance:
            return []
        if len(codes) <= parameters.FEW:
            self._settled[codes] = True
        if not (findings := by_consensus(self._frame, space, self._pool)):
            self._say(codes, "dropped: its rows lie along one curve")
        return [looked_into(found, self._pool) for found in findings]

    def _told_by(self, labels: Array, is_separate: bool) -> str | None:
        """What already tells these labels, or is another grain of them.

        A gap is news beside clusters that overlap, unless it divides the rows as they do, or only
        sets some of them apart.
        """
        if self._frame.is_known(labels):
            return "the known grouping"
        peers = []
        for other in self._kept:
            shares = explained(labels, other.in_frame), explained(other.in_frame, labels)
            is_news = (
                is_separate and not other.is_separate and not singles_out(labels, other.in_frame)
            )
            if (min(shares) if is_news else max(shares)) >= parameters.MOSTLY:
                return f"the {other}"
            if not is_news:
                peers.append((shares[0], other.in_frame))
        nearest = [each for _, each in sorted(peers, key=lambda peer: -peer[0])[:2]]
        if len(nearest) == 2 and explained(labels, joint(*nearest)) >= parameters.MOSTLY:
            return "two earlier ones together"
        return None

    def _offer(self, found: Finding) -> None:
        about = f"{count(found.count, 'cluster')} ({found.origin})"
        if teller := self._told_by(found.in_frame, found.is_separate):
            self._say(found.codes, f"dropped {about}: they add too little to {teller}")
        else:
            self._say(found.codes, f"kept {about}")
            self._kept.append(found)

    def _try_across(self, first: Finding, views: int) -> None:
        """Many columns have room for a second clustering, which the first one hides."""
        if not (space := across(first.space, first.labels)):
            return
        self.tried += 1
        verdict = judge(self._frame, space, views + 1, self._pool)
        self._say(space.codes, f"across those {first.count} clusters, {verdict}")
        for found in by_consensus(self._frame, space, self._pool) if verdict.beats_chance else ():
            if explained(found.labels, first.labels) < parameters.SMALL:
                self._offer(found)
            else:
                self._say(space.codes, f"dropped {found.count} clusters: they only divide those")

    def _try_dips(self, numbers: Array) -> None:
        """A gap in a few columns can be lost among the many that they are related to."""
        last = self.tried + parameters.MOST_VIEWS
        for dip in find_dips(self._frame.values[:, numbers]):
            if self.tried == last or len(self._kept) >= parameters.MOST_ALTERNATIVES:
                break
            code = numbers[dip.code]
            if self._settled[code] or self._told_by(dip.sides, is_separate=True):
                continue
            self.tried += 1
            found = from_dip(self._frame, dip, numbers)
            if found and (found.is_separate or not self._doubted[code]):
                self._offer(found)
            else:
                self._say(np.array([code]), "dropped its dip: it leads to no gap")

    def _try_categories(self) -> None:
        """Categories join the numbers that they depend on, unless those have a gap already."""
        frame = self._frame
        blocks = find_blocks(frame, np.arange(len(frame.columns)))
        for block in (block for block in blocks if not frame.numeric[block].all()):
            inside = [each for each in self._kept if np.isin(each.space.codes, block).any()]
            if separate := [each for each in inside if each.is_separate]:
                self._leading += separate
                block, inside = block[~frame.numeric[block]], []
            if findings := self._examine(block, len(blocks)):
                for each in inside:
                    self._kept.remove(each)
                    self.reasons.append(f"dropped the {each}: they overlap, so categories join in")
                for found in findings:
                    self._offer(found)
