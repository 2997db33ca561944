"""Each limit refuses by name, before the work that it guards against."""

import zipfile

import pytest

import backpost
from backpost import signing
from backpost.library import Upload
from backpost.signing import chain_entry, documents
from backpost.sources.walker import Replays
from tests.core.making import doubles, loaded
from tests.hard_input import absurd
from tools.fuzz.edits import zipped

MB = 2**20


def test_oversized_bytes_are_refused_unparsed(monkeypatch):
    monkeypatch.setattr("backpost.decode.container.parse_header", None)
    with pytest.raises(backpost.ReplayError, match="the limit is 64 MB"):
        backpost.load(bytes(64 * MB + 1))


def test_a_huge_sidecar_is_neither_read_whole_nor_parsed(tmp_path, monkeypatch):
    replay = doubles()[0].write(tmp_path / "game.replay")
    with (tmp_path / "game.replay.sig").open("wb") as file:
        file.truncate(50 * MB)
    monkeypatch.setattr(documents, "parse_document", None)
    assert len(documents.read_file(file.name)) == MB + 1
    assert "limit of 1 MB" in signing.verify(replay).message


def test_oversized_members_of_a_zip_are_never_unpacked(monkeypatch):
    members = {"big.replay": bytes(64 * MB + 1), "ok.replay": b"a", "ok.replay.sig": bytes(MB + 1)}
    data, opened, real_open = zipped(members), [], zipfile.ZipFile.open

    def watched(archive, info):
        opened.append(info.filename)
        return real_open(archive, info)

    monkeypatch.setattr(zipfile.ZipFile, "open", watched)
    first, *_ = Replays([Upload("week.zip", data)])
    assert "the limit is 64 MB" in first.problem
    assert opened == ["ok.replay"]


@pytest.mark.parametrize(
    ("name", "limit", "what"), [("Goals", 1000, "goals"), ("PlayerStats", 256, "players")]
)
def test_long_lists_in_the_header(name, limit, what):
    match = doubles()[0]
    match.header[name] = [{}] * limit
    assert backpost.analyze(loaded(match)).complete
    match.header[name] = [{}] * (limit + 1)
    with pytest.raises(backpost.ReplayError, match=f"{what}; the limit is {limit:,}"):
        loaded(match)


@pytest.mark.parametrize(
    ("script", "limit", "what"),
    [
        (absurd.kickoffs, "timeline.MAX_KICKOFFS", "kickoffs"),
        (absurd.resets, "goals.MAX_GOALS", "goals"),
        (absurd.teams, "teams.MAX_TEAM_ACTORS", "teams"),
        (absurd.namesakes, "roster.MAX_PLAYER_ACTORS", "arrivals of players"),
        (absurd.rejoins, "roster.MAX_EVENTS", "changes of team"),
        (absurd.points, "counters.MAX_SCORE_CHANGES", "changes in players' score"),
        (absurd.saves_at_once, "counters.MAX_EVENTS", "changes in players' saves"),
        (absurd.collisions, "demolitions.MAX_EVENTS", "demolitions"),
    ],
)
def test_too_many_events_leave_the_header(monkeypatch, script, limit, what):
    match = script(30)
    assert backpost.analyze(loaded(match)).complete
    monkeypatch.setattr(f"backpost.match.{limit}", 20)
    report = backpost.analyze(loaded(match))
    assert not report.complete
    assert f"{what}; the limit is 20" in report.warnings[0]


def test_too_many_players_leave_the_header():
    assert "65 players" in loaded(absurd.pile_up(1, cars=65)).stream_problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x\n" * chain_entry.MAX_CHAIN_LINES, "more lines than the limit"),
        (b"[" + b"[]," * MB + b"[]]", "longer than any entry"),
    ],
    ids=["many lines", "one long line"],
)
def test_junk_for_a_chain_is_refused_unparsed(tmp_path, monkeypatch, content, cause):
    (tmp_path / "junk.chain").write_bytes(content)
    monkeypatch.setattr(documents, "parse_document", None)
    with pytest.raises(signing.SigningError, match=cause):
        signing.verify_chain(tmp_path / "junk.chain")
