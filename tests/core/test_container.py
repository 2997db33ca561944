import os
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backpost
from backpost.decode import container, crc
from backpost.replay import container_of
from tests.core.making import block, split, text, with_broken_stream
from tools.writer import quick_game

VERSIONS = struct.pack("<iii", 868, 32, 10) + text("TAGame.Replay_Soccar_TA")


def bitwise_crc(data):
    crc = 0x10340DFE
    for byte in data:
        crc ^= byte << 24
        for _ in range(8):
            crc = (crc << 1 ^ (0x04C11DB7 if crc >> 31 else 0)) & 0xFFFFFFFF
    return crc ^ 0xFFFFFFFF


@given(st.binary(max_size=64))
def test_crc_equals_its_definition(data):
    assert crc.replay_crc(data) == crc.portable_crc(data) == bitwise_crc(data)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:20], "cut off at byte 20 inside its header"),
        (lambda data: data[:200], "cut off at byte 200 inside its header"),
        (lambda data: data[: 10 + len(split(data)[0])], "just after its header"),
        (lambda data: data[:-1], "cut off at byte"),
        (lambda data: b"name,score\nAda,3\n" * 20, "not a Rocket League replay"),
        (lambda data: b"PK\x03\x04" + bytes(99), "It is a zip"),
        (lambda data: data[:60] + b"\xff" * 40 + data[100:], "damaged"),
    ],
)
def test_each_bad_file_gets_its_own_message(tmp_path, game_bytes, spoil, message):
    path = tmp_path / "bad.replay"
    path.write_bytes(spoil(game_bytes))
    with pytest.raises(backpost.ReplayError, match=rf"bad\.replay: .*{message}"):
        backpost.load(path)


def test_missing_file_folder_and_pipe_are_refused(tmp_path):
    with pytest.raises(backpost.ReplayError, match="no such file"):
        backpost.load(tmp_path / "gone.replay")
    with pytest.raises(backpost.ReplayError, match="is a folder"):
        backpost.load(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.replay")
        with pytest.raises(backpost.ReplayError, match="not an ordinary file"):
            backpost.load(tmp_path / "pipe.replay")


def test_locked_file_is_named_with_the_cause(game, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(game), "open", locked)
    with pytest.raises(backpost.ReplayError, match=r"cannot be read \(Permission denied\)"):
        backpost.load(game)


def test_oversized_file_is_refused_unread(tmp_path, monkeypatch):
    path = tmp_path / "huge.replay"
    with path.open("wb") as file:
        file.truncate(container.MAX_REPLAY_BYTES + 1)
    monkeypatch.setattr(type(path), "open", None)
    with pytest.raises(backpost.ReplayError, match="the limit is 64 MB"):
        backpost.load(path)


def test_too_many_frames_are_refused_before_decoding():
    game = quick_game()
    game.header["NumFrames"] = 500_001
    with pytest.raises(backpost.ReplayError, match="the limit is 500,000"):
        backpost.load(game.to_bytes())


def nested(depth):
    array = text("A") + text("ArrayProperty") + bytes(8) + struct.pack("<i", 1)
    return block(VERSIONS + array * depth + text("None") * (depth + 1)) + block(b"")


def test_header_may_nest_sixteen_deep_and_no_deeper():
    assert "A" in container_of(backpost.load(nested(16))).header.properties
    with pytest.raises(backpost.ReplayError, match="nest deeper than the limit of 16"):
        backpost.load(nested(17))


def test_declared_length_is_checked_before_allocating():
    array = text("A") + text("ArrayProperty") + bytes(8) + struct.pack("<i", 2**31 - 1)
    with pytest.raises(backpost.ReplayError, match="cannot fit"):
        backpost.load(block(VERSIONS + array) + block(b""))


@pytest.mark.parametrize(("part", "offset"), [("header", 0), ("body", 1)])
def test_wrong_crc_is_a_warning_on_a_full_report(game_bytes, part, offset):
    data = bytearray(game_bytes)
    data[4 + offset * (8 + len(split(game_bytes)[0]))] ^= 1
    report = backpost.analyze(data)
    assert report.complete
    assert [f"The {part} fails its checksum" in w for w in report.warnings] == [True]


def test_unreadable_stream_gives_what_the_header_knows(game_bytes):
    report = backpost.analyze(with_broken_stream(game_bytes))
    assert not report.complete
    assert "upgrade" in report.warnings[0]
    assert (report.match.score.blue, report.match.score.orange) == (2, 1)
    assert report.match.winner == "blue"
    assert [goal.scorer_name for goal in report.goals].count("Ada") == 1
    assert [p.name for p in report.players] == ["Ada", "Cy", "Bo", "Di"]
    assert report.match.mode is None
    assert report.players[0].boost.collected is None
    assert report.players[0].demos.inflicted is None


@given(st.data())
def test_any_changed_bytes_give_a_report_or_our_error(game_bytes, data):
    changed = bytearray(game_bytes)
    for _ in range(3):
        changed[data.draw(st.integers(0, len(changed) - 1))] = data.draw(st.integers(0, 255))
    try:
        report = backpost.analyze(backpost.load(changed, cache=False))
    except backpost.ReplayError as error:
        assert str(error).startswith("<bytes>: ")
    else:
        assert changed == game_bytes or report.alarms
