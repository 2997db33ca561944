"""Which of a match's copies counts, and whether the others leave its result in doubt."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from backpost.library.importing.game_facts import GameFacts, disagreement

_SAME_ENDING_S = 5  # two recordings of one forfeit stop this close on the game clock
_COPIES = (
    "SELECT *, EXISTS (SELECT 1 FROM receipts WHERE receipts.sha256 = copies.sha256) AS received, "
    "(SELECT group_concat(signed_hash) FROM signatures WHERE copy = number) AS signed_hashes "
    "FROM copies"
)


@dataclass(frozen=True)
class Copy:
    """A stored file, with all that decides its place among the copies of its match."""

    number: int
    facts: GameFacts
    broke_signature: bool  # it came with a trusted key's sidecar that does not fit it
    signed_hashes: str  # of the files that such sidecars were made for, if the key is our own
    signed_on_receipt: bool

    def outranks(self, counting: "Copy") -> bool:
        """Return whether this later copy should count. Length never settles a contradiction."""
        mine, theirs = self.facts, counting.facts
        if mine.suspect != theirs.suspect:
            return theirs.suspect
        if counting._is_on_record():
            return False
        if not disagreement(mine, theirs):
            if mine.same_frames(theirs):
                return self._tidiness() > counting._tidiness()
            return mine.is_fuller_than(theirs)
        if counting.is_edit_of(self) != self.is_edit_of(counting):
            return counting.is_edit_of(self)
        return self._credibility() > counting._credibility()

    def casts_doubt_on(self, counting: "Copy") -> bool:
        """Return whether this copy, which contradicts the one that counts, may be the true one."""
        mine, theirs = self.facts, counting.facts
        if mine.suspect or mine.complete < theirs.complete or self.is_edit_of(counting):
            return False
        # Two receipts settle nothing, or the first to send would win. Nor does one settle who gave
        # up, since only the header says that.
        latecomer = self.number > counting.number and not self.signed_on_receipt
        flips_forfeit = mine.score == theirs.score and mine.winner != theirs.winner
        checked = theirs.header_claims is not None  # version 1 took its result from the header
        if latecomer and checked and counting._is_on_record() and not flips_forfeit:
            return False
        # The counting copy is the same recording, and goes on past this one's supposed forfeit.
        cut = "forfeit" in (mine.header_claims or ()) and mine.opening == theirs.opening
        return not (cut and theirs.borne_out and mine.frames < theirs.frames)

    def is_edit_of(self, other: "Copy") -> bool:
        """Return whether this copy came with our own sidecar for `other`.

        Anyone can put any sidecar beside any file, so one of another game proves nothing. Nor does
        a receipt's, since a forgery that is sent in is signed like any other file, nor a trusted
        captain's, who can sign a forgery too.
        """
        signs_other = bool(other.facts.file_hash and other.facts.file_hash in self.signed_hashes)
        return self.broke_signature and signs_other and not other.signed_on_receipt

    def _is_on_record(self) -> bool:
        """Return whether this is a whole, sound game that was signed on receipt."""
        facts = self.facts
        return self.signed_on_receipt and facts.whole and facts.borne_out and not facts.suspect

    def _credibility(self) -> tuple[bool, ...]:
        facts = self.facts
        return facts.complete, not facts.ended_early, facts.borne_out

    def _tidiness(self) -> tuple[bool, int]:
        return not self.broke_signature, -self.facts.notes


def load_copies(db: sqlite3.Connection, match: int) -> list[Copy]:
    """Return a match's copies in order of receipt."""
    return list(map(_copy, db.execute(f"{_COPIES} WHERE match = ? ORDER BY number", (match,))))


def load_copy(db: sqlite3.Connection, number: int) -> Copy:
    return _copy(db.execute(f"{_COPIES} WHERE number = ?", (number,)).fetchone())


def _copy(row: sqlite3.Row) -> Copy:
    return Copy(
        row["number"],
        GameFacts.from_json(row["story"]),
        bool(row["broke_signature"]),
        row["signed_hashes"] or "",
        bool(row["received"]),
    )


def is_unconfirmed(counting: GameFacts, copies: Sequence[Copy]) -> bool:
    """Return whether a win is shown neither by the frames nor by the losing team's copy."""
    if not counting.complete or not counting.winner or counting.borne_out:
        return False
    level = len(set(counting.score or ())) == 1
    gave_up = counting.ended_early is False and "forfeit" not in (counting.header_claims or ())
    if level and gave_up:
        return False  # the frames show the forfeit, and nothing in them speaks for either team
    agreeing = [copy.facts for copy in copies if _ends_alike(copy.facts, counting)]
    # Saving one recording twice, under two recorders' names, makes no second witness.
    recordings = {facts.opening for facts in agreeing}
    return len(recordings) < 2 or not any(facts.saved_by_a_loser for facts in agreeing)


def _ends_alike(facts: GameFacts, counting: GameFacts) -> bool:
    if facts.suspect or not facts.complete or facts.opening is None:
        return False
    together = abs((facts.last_clock_s or 0) - (counting.last_clock_s or 0)) <= _SAME_ENDING_S
    return together and (facts.score, facts.winner) == (counting.score, counting.winner)
