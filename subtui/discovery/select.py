"""Select: from a frame's views to the few findings that add information."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from subtui.discovery import parameters
from subtui.discovery.dips import Dip, find_dips
from subtui.discovery.evidence import Verdict
from subtui.discovery.finding import Finding
from subtui.discovery.frame import Frame
from subtui.discovery.labels import explained, joint, singles_out
from subtui.discovery.partitions import examined, from_dip, looked_into
from subtui.discovery.plans import Job, Plan, Routine, all_done, carry_out, result_of, results_of
from subtui.discovery.space import across, space_of
from subtui.discovery.views import find_blocks
from subtui.model.arrays import Array
from subtui.model.progress import Progress, Work
from subtui.model.text import count, listed
from subtui.parallel import Pool


class _Examination(NamedTuple):
    """`verdict` is None if too few rows have cells in the view."""

    verdict: Verdict | None
    findings: list[Finding]


def _examination(frame: Frame, codes: Array, views: int) -> Plan[_Examination]:
    if not (space := (yield from space_of(frame, codes))):
        return _Examination(None, [])
    verdict, findings = yield from examined(frame, space, views)
    divided = yield from results_of(Routine(looked_into(found)) for found in findings)
    return _Examination(verdict, divided)


class Selection:
    """The findings so far, and the `reasons` for keeping or dropping what was proposed.

    It decides on one view after another, while spare cores examine those that are to come.
    """

    def __init__(self, frame: Frame, pool: Pool) -> None:
        self._frame, self._pool = frame, pool
        self._kept: list[Finding] = []
        self._leading: list[Finding] = []
        self._settled = np.zeros(len(frame.columns), bool)  # codes whose dips can be no news
        self._doubted = frame.bent.copy()  # codes whose dips only count if they lead to a gap
        self._examinations: dict[tuple[bytes, int], Job[_Examination]] = {}
        self._coming: list[Job[Any]] = []
        self.reasons: list[str] = []
        self.tried = 0

    def run(self) -> Work[list[Finding]]:
        """The numbers are tried alone first, since text columns are often known classes.

        Until the end, the partial result is the finding that leads so far.
        """
        numbers = np.flatnonzero(self._frame.numeric)
        blocks = find_blocks(self._frame, numbers, self._pool)
        self._say_blocks(blocks, numbers)
        dips = Routine(find_dips(self._frame.values[:, numbers]))
        self._coming = [self._examining(block, len(blocks)) for block in blocks]
        if len(numbers):
            self._coming.append(dips)
        if len(numbers) < len(self._frame.columns):
            self._coming.append(Routine(self._examining_categories()))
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
            self._try_dips(self._result_of(dips), numbers)
        if len(numbers) < len(self._frame.columns):
            yield Progress("trying categories")
            self._try_categories()
        ranked = self._ranked()
        for found in ranked[parameters.MOST_ALTERNATIVES :]:
            self.reasons.append(f"left out the {found}: others show in more columns")
        return ranked[: parameters.MOST_ALTERNATIVES]

    def _result_of[Result](self, job: Job[Result]) -> Result:
        return carry_out(result_of(job, self._coming), self._pool)

    def _examining(self, codes: Array, views: int) -> Job[_Examination]:
        unstarted = Routine(_examination(self._frame, codes, views))
        return self._examinations.setdefault((codes.tobytes(), views), unstarted)

    def _ranked(self) -> list[Finding]:
        return sorted(self._kept, key=lambda found: (found not in self._leading, -found.weight))

    def _say(self, codes: Array, text: str) -> None:
        self.reasons.append(f"{listed(self._frame.names(codes), 3)}: {text}")

    def _say_blocks(self, blocks: list[Array], codes: Array) -> None:
        if len(alone := np.setdiff1d(codes, np.concatenate([codes[:0], *blocks]))):
            self._say(alone, "related to no other number, so each is only tried alone")

    def _examine(self, codes: Array, views: int) -> list[Finding]:
        self.tried += 1
        verdict, findings = self._result_of(self._examining(codes, views))
        if verdict is None:
            self._say(codes, "dropped: too few rows have these cells")
            return []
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
        if not findings:
            self._say(codes, "dropped: its rows lie along one curve")
        return findings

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
        verdict, findings = self._result_of(Routine(examined(self._frame, space, views + 1)))
        self._say(space.codes, f"across those {first.count} clusters, {verdict}")
        for found in findings:
            if explained(found.labels, first.labels) < parameters.SMALL:
                self._offer(found)
            else:
                self._say(space.codes, f"dropped {found.count} clusters: they only divide those")

    def _try_dips(self, dips: list[Dip], numbers: Array) -> None:
        """A gap in a few columns can be lost among the many that they are related to."""

        def is_news(dip: Dip) -> bool:
            is_settled = self._settled[numbers[dip.code]]
            return not is_settled and not self._told_by(dip.sides, is_separate=True)

        last = self.tried + parameters.MOST_VIEWS
        refits = [Routine(from_dip(self._frame, dip, numbers)) for dip in dips]
        for place, dip in enumerate(dips):
            if self.tried == last or len(self._kept) >= parameters.MOST_ALTERNATIVES:
                break
            if not is_news(dip):
                continue
            self.tried += 1
            code, later = numbers[dip.code], range(place + 1, len(dips))[: last - self.tried]
            coming = (refits[other] for other in later if is_news(dips[other]))
            found = carry_out(result_of(refits[place], coming), self._pool)
            if found and (found.is_separate or not self._doubted[code]):
                self._offer(found)
            else:
                self._say(np.array([code]), "dropped its dip: it leads to no gap")

    @cached_property
    def _mixed_blocks(self) -> tuple[list[Array], int]:
        """Among the blocks of all codes, those with categories; and the number of all."""
        frame = self._frame
        blocks = find_blocks(frame, np.arange(len(frame.columns)))
        return [block for block in blocks if not frame.numeric[block].all()], len(blocks)

    def _examining_categories(self) -> Plan[None]:
        """What `_try_categories` will ask for if the numbers have no gap."""
        blocks, views = self._mixed_blocks
        yield from all_done(*(self._examining(block, views) for block in blocks))

    def _try_categories(self) -> None:
        """Categories join the numbers that they depend on, unless those have a gap already."""
        frame, (blocks, views) = self._frame, self._mixed_blocks
        self._coming = []
        for block in blocks:
            inside = [each for each in self._kept if np.isin(each.space.codes, block).any()]
            if separate := [each for each in inside if each.is_separate]:
                self._leading += separate
                block, inside = block[~frame.numeric[block]], []
            if findings := self._examine(block, views):
                for each in inside:
                    self._kept.remove(each)
                    self.reasons.append(f"dropped the {each}: they overlap, so categories join in")
                for found in findings:
                    self._offer(found)
