"""Whole replays, edited with their checksums mended and then analysed."""

import os
import struct
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from unittest import mock

import backpost
from backpost.decode.container import BLOCK_PREFIX, parse_container, read_body
from backpost.decode.crc import replay_crc
from backpost.decode.cursor import MalformedError
from backpost.match.attributes import WANTED
from tools.fuzz.choices import EDIT_COUNTS, INTEGERS, REALS, TEXTS, Choices
from tools.fuzz.games import starting_replays
from tools.fuzz.reporting import report_on
from tools.writer import ScriptedMatch
from tools.writer.bits import text_bytes
from tools.writer.container import replay_bytes

_VALUES: tuple[object, ...] = (
    *INTEGERS,
    *REALS,
    *TEXTS,
    True,
    False,
    None,
    [],
    [{}],
    [{}] * 300,
    {},
)
_ARCHETYPES = (
    *("Archetypes.Ball.Ball_Default", "Archetypes.Ball.Ball_Puck", "Archetypes.Car.Car_Default"),
    *("Archetypes.Teams.Team0", "Archetypes.Teams.Team1", "TAGame.Default__PRI_TA"),
    *(f"Archetypes.CarComponents.CarComponent_{part}" for part in ("Boost", "Jump", "Dodge")),
    *("TAGame.GameInfo_Soccar_TA", "TAGame.GameInfo_KnockOut_TA", "StatEvents.Events.Goal"),
)
_OBJECTS = (*WANTED, *_ARCHETYPES, "Active", "Countdown", "PostGoalScored")


def joined(header: bytes, body: bytes) -> bytes:
    return b"".join(BLOCK_PREFIX.pack(len(b), replay_crc(b)) + b for b in (header, body))


def blocks(data: bytes) -> tuple[bytes, bytes]:
    end = BLOCK_PREFIX.size + BLOCK_PREFIX.unpack_from(data)[0]
    return data[BLOCK_PREFIX.size : end], data[end + BLOCK_PREFIX.size :]


def with_properties(data: bytes, properties: Mapping[str, Any]) -> bytes:
    donor = replay_bytes(properties, ScriptedMatch().stream, [], "")
    kept, taken = (
        parse_container(b, "seed").header.properties_start - BLOCK_PREFIX.size
        for b in (data, donor)
    )
    header, body = blocks(data)
    return joined(header[:kept] + blocks(donor)[0][taken:], body)


def _edit_property(data: bytes, choices: Choices) -> bytes:
    properties = row = parse_container(data, "seed").header.properties
    if rows := properties.get(choices.pick(("", "PlayerStats", "Goals"))):
        row = choices.pick(rows) if isinstance(rows, list) else row
    name = choices.pick([*row, "bForfeit", "WinningTeam", "Team0Score", "MatchStartEpoch"])
    alike = [value for value in _VALUES if type(value) is type(row.get(name))]
    row[name] = choices.pick(choices.pick((alike or _VALUES, _VALUES)))
    return with_properties(data, properties)


def _edit_version(data: bytes, choices: Choices) -> bytes:
    header, body = blocks(data)
    at = 4 * choices.below(3)
    number = struct.pack("<i", choices.pick((*INTEGERS, 4, 6, 10, 18, 28, 868)))
    return joined(header[:at] + number + header[at + 4 :], body)


def _swap_objects(data: bytes, choices: Choices) -> bytes:
    """Exchange two names in the tables, so that the stream means something else."""
    header, body = blocks(data)
    first, second = (text_bytes(choices.pick(_OBJECTS)) for _ in range(2))
    return joined(header, second.join(part.replace(second, first) for part in body.split(first)))


def _flip_stream_bit(data: bytes, choices: Choices) -> bytes:
    body = read_body(data, parse_container(data, "seed").body_start)
    changed = bytearray(data)
    at = body.stream_start + choices.below(body.stream_end - body.stream_start)
    changed[at] ^= 1 << choices.below(8)
    return joined(*blocks(bytes(changed)))


def _overwrite_word(data: bytes, choices: Choices) -> bytes:
    header, body = blocks(data)
    at = choices.below(len(body))
    return joined(header, body[:at] + struct.pack("<i", choices.pick(INTEGERS)) + body[at + 4 :])


_EDITS: tuple[Callable[[bytes, Choices], bytes], ...] = (
    *[_edit_property, _swap_objects, _flip_stream_bit] * 4,
    _edit_version,
    _overwrite_word,
)


def edited_replay(replay: bytes, choices: Choices) -> bytes:
    for _ in range(choices.pick(EDIT_COUNTS)):
        # An edit that cannot be written, or that an earlier one has made impossible.
        with suppress(struct.error, ValueError, MalformedError, backpost.ReplayError):
            replay = choices.pick(_EDITS)(replay, choices)
    return replay


def _run(decoder: str, data: bytes) -> list[str]:
    choices = Choices(data)
    replay = edited_replay(choices.pick(starting_replays()), choices)
    with mock.patch.dict(os.environ, BACKPOST_DECODER=decoder):
        return report_on(backpost.load(replay, cache=False), choices)


run_native, run_portable = partial(_run, "native"), partial(_run, "portable")
