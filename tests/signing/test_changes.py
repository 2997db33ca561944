"""A changed replay is `modified`, and the right sections are named."""

import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backpost import signing
from backpost.decode.container import read_body
from backpost.signing.sections import SECTIONS, split, with_starts
from tests.signing.making import flipped, make_game, make_replay


@pytest.fixture(scope="module")
def changed(sidecar, trust):
    def sections(data):
        result = signing.verify_bytes(data, sidecar, trust=trust)
        assert result.status == "modified"
        assert not result
        return result.changed_sections

    return sections


def runs_of(data):
    return list(with_starts(split(data).runs))


def section_at(data, at):
    return next((r.section for s, r in runs_of(data) if s <= at < s + r.length), "content")


def middle(data, section):
    return next(s + r.length // 2 for s, r in runs_of(data) if r.section == section)


def draw_place(draw, data):
    """Every run is as likely as any other, and so are its edges."""
    start, run = draw(st.sampled_from(runs_of(data)))
    offset = draw(st.integers(0, run.length - 1))
    return start + (offset if draw(st.booleans()) else run.length - 1 - offset)


def test_sections_lie_where_the_format_says(replay):
    places = {r.section: replay[s : s + r.length] for s, r in runs_of(replay)}
    assert places["header"].endswith(b"TAGame.Replay_Soccar_TA\0")
    assert places["goals"].startswith(b"\x06\0\0\0Goals\0")
    assert places["player_stats"].startswith(b"\x0c\0\0\0PlayerStats\0")
    body = read_body(replay, 8 + struct.unpack_from("<i", replay)[0])
    assert places["network_frames"] == replay[body.stream_start : body.stream_end]
    assert section_at(replay, replay.index(b"Team0Score")) == "metadata"
    assert section_at(replay, replay.index(b"Team0Goal")) == "content"


@given(st.data(), st.binary(max_size=30))
def test_runs_cover_any_bytes(replay, data, noise):
    at = draw_place(data.draw, replay)
    for mangled in (noise, replay[:at], replay[:at] + noise + replay[at + 4 :]):
        assert sum(run.length for run in split(mangled).runs) == len(mangled)


@settings(max_examples=300)
@given(st.data(), st.integers(1, 255))
def test_a_changed_byte(replay, changed, data, mask):
    at = draw_place(data.draw, replay)
    assert changed(flipped(replay, at, mask)) == (section_at(replay, at),)


def repeats_around(data, at, byte):
    """Where `byte` repeats around `at`: an edit anywhere there gives the very same file."""
    low = len(data[:at].rstrip(byte))
    high = len(data) - len(data[at:].lstrip(byte))
    return low, high


@settings(max_examples=300)
@given(st.data(), st.binary(min_size=1, max_size=1))
def test_an_inserted_byte(replay, changed, data, byte):
    at = draw_place(data.draw, replay)
    low, high = repeats_around(replay, at, byte)
    (named,) = changed(replay[:at] + byte + replay[at:])
    assert named in {section_at(replay, low), section_at(replay, high)}


@settings(max_examples=300)
@given(st.data())
def test_a_removed_byte(replay, changed, data):
    at = draw_place(data.draw, replay)
    low, high = repeats_around(replay, at, replay[at : at + 1])
    (named,) = changed(replay[:at] + replay[at + 1 :])
    assert named in {section_at(replay, low), section_at(replay, high - 1)}


@given(st.binary(min_size=1, max_size=2000))
def test_appended_bytes(replay, changed, extra):
    assert changed(replay + extra) == ("content",)


def test_a_zero_removed_from_the_frames_padding_is_the_frames(key, trust):
    # The list after the frames is empty, so content begins with zeros too.
    plain = make_replay()
    body_start = split(plain).body_start
    body = read_body(plain, body_start)
    padded = plain[: body.stream_end - 40] + bytes(40) + plain[body.stream_end :]
    edited = padded[: body.stream_end - 20] + padded[body.stream_end - 19 :]
    result = signing.verify_bytes(edited, signing.sign_bytes(padded, key=key), trust=trust)
    assert result.changed_sections == ("network_frames",)


def test_an_insertion_before_an_empty_stream(replay, key, trust):
    body = read_body(replay, split(replay).body_start)
    empty = replay[: body.stream_start - 4] + bytes(4) + replay[body.stream_end :]
    empty += bytes(len(replay) - len(empty))
    edited = empty[:60] + b"\xa7" + empty[60:]
    result = signing.verify_bytes(edited, signing.sign_bytes(empty, key=key), trust=trust)
    assert result.changed_sections == ("metadata",)


@given(st.sets(st.sampled_from(SECTIONS), min_size=2))
def test_every_changed_section_is_named(replay, changed, sections):
    edited = replay
    for section in sections:
        edited = flipped(edited, middle(replay, section))
    assert set(changed(edited)) == sections


def test_sections_between_an_insertion_and_a_removal_are_not_blamed(replay, changed):
    first, second = middle(replay, "goals"), middle(replay, "network_frames")
    edited = replay[:first] + b"\xa7" + replay[first:second] + replay[second + 1 :]
    assert changed(edited) == ("goals", "network_frames")


def test_a_cut_off_file(replay, changed):
    assert changed(replay[: middle(replay, "network_frames")]) == ("network_frames", "content")
    assert changed(b"") == SECTIONS


def test_careful_edits_with_lengths_and_checksums_mended(changed):
    assert changed(make_replay(Team1Score=5)) == ("header", "metadata")
    header = make_game().properties()
    assert changed(make_replay(Goals=header["Goals"][:1])) == ("header", "goals")
    assert changed(make_replay(Goals=None)) == ("header", "goals")
    header["PlayerStats"][0]["Name"] = "Somebody with a longer name"
    assert changed(make_replay(PlayerStats=header["PlayerStats"])) == ("header", "player_stats")


def test_a_list_that_was_absent_when_signed(replay, key, trust):
    sidecar = signing.sign_bytes(make_replay(Goals=None), key=key)
    result = signing.verify_bytes(replay, sidecar, trust=trust)
    assert result.changed_sections == ("header", "goals")


@pytest.mark.parametrize("name", ["Grand final, game 7", "Fjnal", "決勝", None])
def test_a_rename_is_modified_but_called_a_rename(sidecar, trust, name):
    result = signing.verify_bytes(make_replay(ReplayName=name), sidecar, trust=trust)
    assert (result.status, result.changed_sections) == ("modified", ("header", "metadata"))
    assert result.only_renamed
    assert "Only the replay's name" in result.message


def test_nothing_hides_behind_a_rename(replay, sidecar, trust):
    renamed = make_replay(ReplayName="Other")
    for edited in (
        make_replay(ReplayName="Other", Team1Score=5),
        make_replay(ReplayName=[{"Team1Score": 5}]),
        flipped(renamed, middle(renamed, "network_frames")),
        flipped(renamed, 12),  # the minor version
        flipped(replay, 4),  # the CRC alone
        renamed + b"\0",
    ):
        assert not signing.verify_bytes(edited, sidecar, trust=trust).only_renamed


def test_every_real_replay_signs_verifies_and_shows_an_edit(shared, key, trust):
    paths = sorted((shared / "replays").glob("*.replay"))
    assert len(paths) > 80
    for number, path in enumerate(paths):
        data = path.read_bytes()
        sidecar = signing.sign_bytes(data, key=key, name=path.name)
        assert signing.verify_bytes(data, sidecar, trust=trust), path.name
        runs = runs_of(data)
        start, run = runs[number % len(runs)]
        at = start + run.length // 2
        for edited in (flipped(data, at), data[:at] + b"\xa7" + data[at:]):
            result = signing.verify_bytes(edited, sidecar, trust=trust)
            assert result.changed_sections == (run.section,), path.name
