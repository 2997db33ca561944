"""Streams that no game wrote: each gives a report, with only the header if need be."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest

import backpost
from backpost import signing
from backpost.match.attributes import Attribute
from tests.core.making import block, split, text
from tests.hard_input import bombs
from tools.fuzz.columns import decoded, replay_with, rows_of
from tools.fuzz.games import busy_game
from tools.fuzz.signatures import old_sidecar_seeds

BODY, STEER, CLOCK, NAME = (
    attribute.value[0]
    for attribute in (Attribute.RIGID_BODY, Attribute.STEER, Attribute.CLOCK, Attribute.PLAYER_NAME)
)


@pytest.fixture(scope="module")
def game():
    return busy_game().to_bytes()


def changed(array, place, value):
    array = array.copy()
    array[place] = value
    return array


def cell(name, place, value):
    return lambda c: replace(c, **{name: changed(getattr(c, name), place, value)})


def table(name, make):
    return lambda c: replace(c, updates=c.updates | {name: make(c.updates)})


def table_cell(name, part, place, value):
    return table(
        name, lambda t: replace(t[name], **{part: changed(getattr(t[name], part), place, value)})
    )


UNSOUND = {
    "spawn after the end": cell("spawns", (-1, 0), 10**6),
    "deletion before the start": cell("deletions", (0, 0), -5),
    "huge actor id": cell("spawns", (0, 1), 2**31 - 1),
    "negative kind": cell("spawns", (0, 2), -(2**31)),
    "frames dropped": lambda c: replace(c, frames=c.frames[:1]),
    "update after the end": table_cell(STEER, "keys", (-1, 0), 10**6),
    "updates backwards": table(CLOCK, lambda t: rows_of(t[CLOCK], np.array([2, 1, 0]))),
    "no rows": table(NAME, lambda t: rows_of(t[NAME], np.arange(0))),
    "text for a number": table(Attribute.BALL_SCALE.value[0], lambda t: t[NAME]),
    "two layouts of one attribute": table(Attribute.GUID.value[1], lambda t: t[CLOCK]),
    "steering past a byte": table_cell(STEER, "values", (0, 0), 256),
    **{
        f"position of {value}": table_cell(BODY, "values", (9, 0), value)
        for value in (np.nan, np.inf, -3e38)
    },
}


@pytest.mark.parametrize("change", UNSOUND.values(), ids=UNSOUND)
def test_unsound_columns_leave_the_header(game, change):
    report = backpost.analyze(replay_with(game, change(decoded(game))))
    assert not report.complete
    assert (report.match.score.blue, report.match.score.orange) == (1, 1)


def test_an_unknown_rotation_does_not_cost_the_match(game):
    columns = table_cell(BODY, "values", (slice(None), 12), np.nan)(decoded(game))
    report = backpost.analyze(replay_with(game, columns))
    assert report.complete
    json.dumps(report.to_dict(), allow_nan=False)


def test_a_ball_that_no_sample_shows_gives_no_chance_of_winning(game):
    last_live = np.flatnonzero(backpost.load(game).match.timeline.live)[-1]
    columns = table_cell(BODY, "keys", (slice(None), 0), last_live)(decoded(game))
    value = backpost.analyze(replay_with(game, columns)).value
    assert (value.frames, value.blue_wins) == ((), None)


@pytest.mark.parametrize("delta_s", [0, np.nan])
def test_time_cannot_stand_still(game, delta_s):
    columns = replace(decoded(game), frames=np.full((2001, 2), delta_s, np.float32))
    assert "pass in one second" in replay_with(game, columns).stream_problem


@pytest.fixture
def no_decoding(monkeypatch):
    def reached(*_):
        raise SystemExit("a decoder was given the file")  # which nothing of ours catches

    monkeypatch.setattr("backpost.decode.stream.decoders", reached)
    monkeypatch.setattr("subtr_actor.parse_replay", reached)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (bombs.inheriting, "2,101 objects with 2,100 attributes"),
        (bombs.hidden_in_the_header, "longer than its properties"),
        (bombs.past_the_body, "tables cannot be read"),
    ],
)
def test_no_decoder_is_given_a_bomb(run, tmp_path, request, make, cause):
    data, (old_sidecar,) = make(2100), old_sidecar_seeds()
    request.getfixturevalue("no_decoding")
    assert cause in backpost.analyze(data).warnings[-1]
    assert cause in signing.verify_bytes(data, old_sidecar).message
    (tmp_path / "bomb.replay").write_bytes(data)
    assert cause in " ".join(run("raw", tmp_path / "bomb.replay").stderr.split())


def test_the_frame_limit_cannot_be_hidden_from(game, no_decoding):
    header, body = split(game)
    real = text("NumFrames") + text("IntProperty") + bombs.ints(4, 0)
    decoy = text("NumFrames") + text("ByteProperty") + bytes(8) + text("None") + b"\x01"
    before, _, after = header.partition(real)
    header = before + decoy + real + struct.pack("<i", 500_001) + after[4:]
    assert "counts its frames twice" in backpost.load(block(header) + block(body)).stream_problem


def test_the_decoders_cause_is_one_line():
    content = bombs.body(["Core.Object"], [], struct.pack("<ff", 1, 1) + b"\xff" * 4096)
    problem = backpost.load(block(bombs.header()) + block(content), cache=False).stream_problem
    assert "Error decoding frame" in problem
    assert "\n" not in problem
