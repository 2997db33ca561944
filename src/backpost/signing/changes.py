"""Which sections of a file differ from what was signed.

There are two ways to line the file up with the signed runs. An editor that understands the
format mends every length, so the file can be split afresh. A hex editor or a broken download
does not: the structure is then unreadable, and an inserted byte moves every later run, so each
section is looked for where it may have moved to. Either way a section is called unchanged only
if its leaf matches. The explanation that blames fewer sections wins.
"""

import struct
from dataclasses import dataclass
from itertools import islice, pairwise, product

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.signing.digest import Digest, hash_sections, leaf_hash, places_of, unnamed_header
from backpost.signing.sections import LIST_PROPERTIES, SECTIONS, split, with_starts

_MOST_REPEATED_BYTES = 4096  # more than the zeros that pad any real stream
_SECTION_WORDS = {
    "header": "its length, checksum or version",
    "metadata": "score, map, date and other details",
    "goals": "who scored, and when",
    "player_stats": "the scoreboard and accounts",
    "network_frames": "the recorded play",
    "content": "the tables or checksum around the play",
}


@dataclass(frozen=True)
class Changes:
    sections: tuple[str, ...]
    only_renamed: bool = False

    def describe(self) -> str:
        if self.only_renamed:
            return (
                "Only the replay's name differs, as after renaming it in the game; "
                "the match itself is as it was signed."
            )
        if self.sections == SECTIONS:
            return "Every section differs, so it may be another replay altogether."
        named = (f"{section} ({_SECTION_WORDS[section]})" for section in self.sections)
        return f"What differs: {'; '.join(named)}."


def find_changes(data: bytes, signed: Digest) -> Changes:
    """Return the sections that differ, given a file that is known not to be the one signed."""
    layout = split(data)
    leaves = hash_sections(data, layout.runs)
    afresh = {section for section in SECTIONS if leaves[section] != signed.leaves[section]}
    only_renamed = (
        afresh - {"header"} == {"metadata"}
        and signed.unnamed_header is not None
        and signed.unnamed_header == unnamed_header(data, layout)
    )
    changed = _changed_in_place(data, signed)
    if afresh and (only_renamed or len(afresh) <= len(changed)):
        changed = afresh
    return Changes(tuple(section for section in SECTIONS if section in changed), only_renamed)


def _changed_in_place(data: bytes, signed: Digest) -> set[str]:
    shifts = _likely_shifts(data, signed)
    changed = set()
    moved_by: dict[int, int] = {}  # where a run was signed -> how far it has moved
    for section in SECTIONS:
        found = _locate(section, data, signed, shifts)
        if found is None:
            changed.add(section)
        else:
            moved_by |= found
    # Intact neighbours that have moved differently have gained or lost bytes where they meet.
    placed = list(with_starts(signed.runs))
    for (before, earlier), (start, later) in pairwise(placed):
        if before in moved_by and start in moved_by and moved_by[before] != moved_by[start]:
            low, high = sorted((start + moved_by[before], start + moved_by[start]))
            changed.add((earlier if _belongs_to_earlier(data, low, high) else later).section)
    if moved_by.get(0):
        changed.add(signed.runs[0].section)
    growth = len(data) - signed.size
    if moved_by.get(placed[-1][0], growth) != growth:
        changed.add("content")
    return changed


def _belongs_to_earlier(data: bytes, low: int, high: int) -> bool:
    """Return whether an edit at the boundary of two sections belongs to the earlier one.

    Among repeated bytes, such as the zeros that pad the frames, edits in many places give the same
    file. The side of the boundary with more such places is the likelier one.
    """
    room = range(min(low, len(data) - high, _MOST_REPEATED_BYTES))
    back = next((n for n in room if data[low - 1 - n] != data[high - 1 - n]), len(room))
    forward = next((n for n in room if data[low + n] != data[high + n]), len(room))
    return back > forward


def _likely_shifts(data: bytes, signed: Digest) -> list[int]:
    """Return the distances in bytes by which a section may have moved.

    It may not have moved, or moved with the file's end, or with a run whose start is recognisable.
    """
    shifts = [0, len(data) - signed.size]
    for start, run in with_starts(signed.runs):
        if run.section in LIST_PROPERTIES:
            name = _as_header_text(LIST_PROPERTIES[run.section])
            mark, lead = name + _as_header_text("ArrayProperty"), 0
        elif run.section == "network_frames":
            mark, lead = struct.pack("<i", run.length), 4
        else:
            continue
        if (found := data.find(mark)) >= 0:
            shifts.append(found + lead - start)
    return list(dict.fromkeys(shifts))


def _as_header_text(text: str) -> bytes:
    return struct.pack("<i", len(text) + 1) + text.encode("ascii") + b"\0"


def _locate(section: str, data: bytes, signed: Digest, shifts: list[int]) -> dict[int, int] | None:
    """Return how far each of a section's runs has moved, or None if its bytes are not found."""
    places = places_of(section, signed.runs)
    choices = [
        [shift for shift in shifts if 0 <= start + shift <= len(data) - length]
        for start, length in places
    ]
    # Real sections never reach this bound; a hostile statement could ask for gigabytes of hashing.
    tries = len(shifts) + MAX_REPLAY_BYTES // max(sum(length for _, length in places), 1)
    for choice in islice(product(*choices), tries):
        placed = list(zip(places, choice, strict=True))
        moved = [(start + shift, length) for (start, length), shift in placed]
        if leaf_hash(section, data, moved) == signed.leaves[section]:
            return {start: shift for (start, _), shift in placed}
    return None
