"""Short ways to script a match and to damage a file."""

import struct

import backpost
from backpost.decode.crc import replay_crc
from tools.writer import BLUE, ORANGE, ScriptedMatch


def duel(**options):
    match = ScriptedMatch(**options)
    return match, match.join("Ada", BLUE), match.join("Bo", ORANGE)


def doubles(**options):
    """A 2v2 in live play, with orange parked out of the way."""
    match = ScriptedMatch(**options)
    ada, cy = match.join("Ada", BLUE), match.join("Cy", BLUE)
    bo, di = match.join("Bo", ORANGE), match.join("Di", ORANGE)
    match.kickoff()
    bo.place((3000, 4000))
    di.place((-3000, 4000))
    return match, ada, cy, bo


def loaded(match):
    return backpost.load(match.to_bytes(), cache=False)


def report_on(match, **options):
    return backpost.analyze(loaded(match), **options)


def player(report, name):
    (found,) = (p for p in report.players if p.name == name)
    return found


def block(content):
    return struct.pack("<iI", len(content), replay_crc(content)) + content


def split(data):
    """The header's content and the body's."""
    size = int.from_bytes(data[:4], "little")
    return data[8 : 8 + size], data[16 + size :]


def text(value):
    return struct.pack("<i", len(value) + 1) + value.encode() + b"\0"


def with_broken_stream(data):
    """The same replay with frames that no decoder can read, and right checksums."""
    from backpost.decode.container import read_body

    body = read_body(data, 8 + len(split(data)[0]))
    noise = b"\xff" * (body.stream_end - body.stream_start)
    header, content = split(data[: body.stream_start] + noise + data[body.stream_end :])
    return block(header) + block(content)
