"""Synthetic games, small enough to write and analyse by the hundred."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing
from functools import cache

from backpost.decode.container import BLOCK_PREFIX, parse_container, read_body
from backpost.decode.crc import replay_crc
from backpost.library import Upload
from tools.writer import quick_game

START = 1_773_000_000  # 8 March 2026, 20:00 UTC
OWLS, FOXES, BEARS, WOLVES = ("Ada", "Al"), ("Fay", "Flo"), ("Bo", "Bea"), ("Wes", "Win")


def script(blue=OWLS, orange=FOXES, score=(2, 1), *, minute=0, **options):
    return quick_game(blue, orange, score, start=START + 60 * minute, length_s=40, **options)


@cache
def game(blue=OWLS, orange=FOXES, score=(2, 1), **options):
    return script(blue, orange, score, **options).to_bytes()


def with_header(scripted, **properties):
    scripted.header.update(properties)
    return scripted.to_bytes()


def without_frames(data):
    """The same header over frames that no decoder can read, with a right checksum."""
    start = parse_container(data, "replay").body_start
    body, edited = read_body(data, start), bytearray(data)
    edited[body.stream_start : body.stream_end] = b"\xff" * (body.stream_end - body.stream_start)
    block = bytes(edited[start + BLOCK_PREFIX.size :])
    BLOCK_PREFIX.pack_into(edited, start, len(block), replay_crc(block))
    return bytes(edited)


def add(library, *replays, **options):
    """Import replays from memory, and give each one's outcome."""
    first = sum(library.match(m.id).copies for m in library.iter_matches())
    uploads = [Upload(f"game{n}.replay", data) for n, data in enumerate(replays, start=first + 1)]
    return library.import_files(uploads, **options).outcomes


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


def write_games(folder, count):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        (folder / f"{number:02}.replay").write_bytes(game(minute=10 * number))
    return folder


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def dump(library):
    with closing(sqlite3.connect(library.path)) as db:
        return list(db.iterdump())


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]
