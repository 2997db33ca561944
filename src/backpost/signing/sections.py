"""Which bytes of a replay belong to which of the six sections. No stream decoder is involved."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from backpost.decode.container import BLOCK_PREFIX, MAX_HEADER_BYTES, read_body
from backpost.decode.cursor import Cursor, MalformedError
from backpost.decode.header import Header, read_header, read_versions

SECTIONS = ("header", "metadata", "goals", "player_stats", "network_frames", "content")
# Metadata lies around the two lists, and content around the frames.
MOST_RUNS = dict.fromkeys(SECTIONS, 1) | {"metadata": 3, "content": 2}
LIST_PROPERTIES = {"goals": "Goals", "player_stats": "PlayerStats"}


class Run(NamedTuple):
    section: str
    length: int


class Layout(NamedTuple):
    """The byte ranges that make up each section of a file, and its header if that can be read."""

    runs: tuple[Run, ...]
    header: Header | None
    body_start: int


def split(data: bytes) -> Layout:
    """Split any bytes into sections. A part that cannot be parsed joins the section around it."""
    declared = int.from_bytes(data[:4], "little")
    body_start = min(BLOCK_PREFIX.size + min(declared, MAX_HEADER_BYTES), len(data))
    cursor = Cursor(data, BLOCK_PREFIX.size, body_start)
    try:
        read_versions(cursor)
        ends = [("header", cursor.position)]
    except MalformedError:
        ends = [("header", min(BLOCK_PREFIX.size, body_start))]
    try:
        header = read_header(Cursor(data, BLOCK_PREFIX.size, body_start))
    except MalformedError:
        header = None
    unseen = {name: section for section, name in LIST_PROPERTIES.items()}
    for span in header.spans if header else ():
        if section := unseen.pop(span.name, None):
            ends += [("metadata", span.start), (section, span.end)]
    ends.append(("metadata", body_start))
    with suppress(MalformedError):
        body = read_body(data, body_start)
        if body.stream_end > body.stream_start:
            ends += [("content", body.stream_start), ("network_frames", body.stream_end)]
    ends.append(("content", len(data)))
    return Layout(tuple(_runs(ends)), header, body_start)


def _runs(ends: list[tuple[str, int]]) -> Iterator[Run]:
    start = 0
    for section, end in ends:
        if end > start:
            yield Run(section, end - start)
            start = end


def with_starts(runs: Iterable[Run]) -> Iterator[tuple[int, Run]]:
    start = 0
    for run in runs:
        yield start, run
        start += run.length
