import os
import zipfile
from datetime import date

import pytest

import backpost
from backpost.library import (
    AmbiguousError,
    Library,
    MatchFilter,
    NotFoundError,
    Upload,
)
from backpost.sources import zips
from tests.library.making import (
    BEARS,
    OWLS,
    add,
    dump,
    game,
    lines,
    script,
    statuses,
    with_header,
    without_frames,
    write_games,
    zipped,
)


def test_files_folders_and_zips_in_any_case(library, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "a.REPLAY").write_bytes(game())
    inner = zipped({"c.replay": game(minute=20)})
    members = {"w/b.Replay": game(minute=10), "in.zip": inner, "__MACOSX/._b.replay": b"x"}
    (tmp_path / "week.ZIP").write_bytes(zipped(members | {"notes.txt": b"x"}))
    steps = []
    summary = library.import_files(tmp_path, progress=steps.append)
    assert summary.describe() == "3 files: 3 new matches."
    assert (steps[-1].done, steps[-1].total) == (3, 3)


def test_the_stored_report_is_the_analysis(library, tmp_path):
    path = write_games(tmp_path, 1) / "00.replay"
    (outcome,) = library.import_files(path).outcomes
    assert library.report(outcome.match_id) == backpost.analyze(path).to_dict()


def test_a_second_import_changes_nothing(library, tmp_path):
    write_games(tmp_path, 2)
    (tmp_path / "bad.replay").write_bytes(b"not a replay")
    (tmp_path / "copy.replay").write_bytes(game())
    (tmp_path / "header.replay").write_bytes(without_frames(game(minute=90)))
    (tmp_path / "more.zip").write_bytes(zipped({"x.replay": game(minute=50), "y.replay": b""}))
    library.import_files(tmp_path, league="spring", week=1, tags=["a"])
    before = dump(library)
    again = library.import_files(tmp_path, league="spring", week=1, tags=["a"])
    assert again.describe() == "7 files: 5 already in the library, 2 failed."
    assert dump(library) == before


def test_real_replays_twice_and_in_parallel(shared, library):
    first = library.import_files(shared / "replays", jobs=2)
    assert [os.path.basename(one.file) for one in first.failures] == ["rlcs_mod.replay"]  # noqa: PTH119
    assert library.count() == first.count("added") == len(first.outcomes) - 1
    before = dump(library)
    library.import_files(shared / "replays")
    assert dump(library) == before


def test_a_failure_is_kept_until_the_file_is_mended(library, tmp_path):
    path = tmp_path / "cut.replay"
    path.write_bytes(game()[:3000])
    library.import_files([path, tmp_path / "mistyped"])
    (failure,) = library.failures()
    assert failure.file == str(path)
    assert "cut" in failure.error.removeprefix(str(path))
    path.write_bytes(game())
    library.import_files(path)
    assert library.failures() == ()


def test_a_mended_zip_is_no_longer_a_failure(library, tmp_path):
    path, whole = tmp_path / "week.zip", zipped({"a.replay": game()})
    path.write_bytes(whole[:-40])
    assert "cut off" in library.import_files(path).failures[0].message
    path.write_bytes(whole)
    library.import_files(path)
    assert library.failures() == ()


def test_replays_from_a_zip_outlive_it(library, tmp_path):
    path = tmp_path / "week.zip"
    path.write_bytes(zipped({"a.replay": game()}))
    library.import_files(path)
    path.unlink()
    assert library.replay_bytes("a.replay") == game()


def test_a_loose_file_that_changed_is_never_shown_as_the_match(library, tmp_path):
    path = write_games(tmp_path, 1) / "00.replay"
    (match,) = library.import_files(path).match_ids
    path.write_bytes(game(minute=5))
    with pytest.raises(NotFoundError, match="has changed"):
        library.replay_bytes(match)
    (tmp_path / "moved.replay").write_bytes(game())
    library.import_files(tmp_path / "moved.replay")
    assert library.replay_bytes(match) == game()


def test_a_passing_second_copy_does_not_become_the_files_place(library, tmp_path):
    for name in ("kept", "downloads"):
        library.import_files(write_games(tmp_path / name, 1))
    (tmp_path / "downloads" / "00.replay").unlink()
    assert library.replay_bytes("00") == game()


def test_member_names_never_reach_the_disk(library, tmp_path):
    names = ["../../out.replay", f"{tmp_path}/abs.replay", "C:\\x\\CON.replay", "\x1b[2J.replay"]
    data = zipped({name: game(minute=10 * n) for n, name in enumerate(names)})
    assert library.import_bytes(data, "week.zip").count("added") == 4
    assert not list(tmp_path.iterdir())
    kept = sorted(path.stem for path in library.path.parent.parent.rglob("*.replay"))
    assert kept == sorted(match.sha256 for match in library.iter_matches())


def test_bad_members_do_not_stop_a_zip(library):
    deep = zipped({"d.replay": game(minute=30)})
    for _ in range(zips.MAX_NESTING):
        deep = zipped({"deeper.zip": deep})
    members = {"big.replay": bytes(65 * 2**20), "deep.zip": deep, "good.replay": game()}
    members["odd.zip"] = zipped({"b.replay": game(minute=10)}, zipfile.ZIP_BZIP2)
    members["spoilt.zip"] = zipped({"c.replay": b"a" * 99}, zipfile.ZIP_STORED).replace(
        b"aaa", b"b" * 3
    )
    summary = library.import_bytes(zipped(members), "week.zip")
    assert summary.count("added") == 1
    causes = ["too large", "zip inside", "other than Deflate", "cannot be unpacked"]
    assert all(c in f.message for c, f in zip(causes, summary.failures, strict=True))


def test_a_bomb_is_left_unopened(library, monkeypatch):
    monkeypatch.setattr(zips, "UNPACK_FLOOR_BYTES", 2**20)
    inner = zipped({f"{n}.replay": bytes(600_000) for n in range(50)})
    summary = library.import_bytes(zipped({"a.zip": inner, "b.zip": inner}), "bomb.zip")
    assert len(summary.outcomes) == 2
    assert "times its size" in summary.outcomes[-1].message


def test_too_many_members(library, monkeypatch):
    monkeypatch.setattr(zips, "MAX_MEMBERS", 3)
    summary = library.import_bytes(zipped({f"{n}.replay": b"" for n in range(4)}), "many.zip")
    assert ["more than 3 files" in one.message for one in summary.outcomes] == [True]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
def test_a_name_that_is_not_text(library, tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.replay")).write_bytes(game())
    (tmp_path / os.fsdecode(b"bad\xe9.replay")).write_bytes(b"x")
    (match,) = library.import_files(tmp_path).match_ids
    assert library.replay_bytes(match) == game()
    assert len(library.failures()) == 1


def test_an_iterator_is_read_as_needed(library):
    counts = []

    def uploads():
        for minute in (0, 10, 20):
            counts.append(library.count())
            yield Upload(f"{minute}.replay", game(minute=minute))

    library.import_files(uploads())
    assert counts == [0, 1, 2]


def test_filters(library):
    add(library, game(team_names=("Night Owls", "50% Foxes")), league="Spring", week="Week 01")
    add(
        library,
        game(OWLS, BEARS, minute=1440, mode="Snow Day"),
        league="spring",
        week=2,
        tags=["Final"],
    )
    add(library, game(("Ada",), ("\xc9va",), minute=2880))

    def days(**conditions):
        return [int(m.started_at[8:10]) for m in library.matches(MatchFilter(**conditions)).matches]

    assert days() == [10, 9, 8]
    assert days(league="SPRING") == [9, 8]
    assert (
        days(week="1") == days(search="owls 50%") == days(search="%") == days(player="fay") == [8]
    )
    assert days(tag="final") == days(mode="snowday") == [9]
    assert days(since=date(2026, 3, 9), until=date(2026, 3, 9)) == [9]
    assert days(team_size=1) == days(search="\xe9VA") == [10]
    assert days(search="'; DROP TABLE matches") == days(team_size=10**30) == []
    page = library.matches(limit=1, offset=1)
    assert (page.total, [match.week for match in page.matches]) == (3, ["2"])


def test_a_match_goes_by_id_guid_file_or_hash(library):
    add(library, game(), game(minute=10))
    match = library.match("game2")
    for name in (match.id.upper(), match.guid.lower(), "folder/GAME2.replay", match.sha256[:8]):
        assert library.match(name) == match
    library.import_bytes(game(minute=20), "game2.replay")
    with pytest.raises(AmbiguousError, match=match.id):
        library.match("game2")


def test_a_match_sent_in_again_keeps_its_week(library):
    add(library, game(), league="spring", week=1)
    (outcome,) = add(library, with_header(script(), ReplayName="Week 2"), league="spring", week=2)
    assert "already in week 1" in outcome.message
    assert library.match(outcome.match_id).week == "1"


def test_a_removed_match_stays_out_and_its_file_stays_put(library, tmp_path):
    write_games(tmp_path, 2)
    library.import_files(tmp_path, keep=True)
    library.remove("00.replay")
    assert (tmp_path / "00.replay").read_bytes() == game()
    assert len(list(library.kept_replays.folder.rglob("*.replay"))) == 1
    assert statuses(library.import_files(tmp_path).outcomes) == ["removed", "known"]
    assert statuses(add(library, with_header(script(), ReplayName="again"))) == ["removed"]
    assert statuses(library.import_files(tmp_path, restore=True).outcomes) == ["added", "known"]


def test_the_commands(run, tmp_path, home):
    write_games(tmp_path, 3)
    (tmp_path / "bad.replay").write_bytes(b"")
    result = run("import", tmp_path, "--week", "3", "--json")
    assert result.exit_code == 1
    assert [line.get("status") or sorted(line) for line in lines(result)] == [
        *["added"] * 3,
        ["error", "file"],
    ]
    assert "3 new matches, 1 failed" in result.stderr
    assert run("matches", "tag", "00", "--add", "final", "--set-week", "4").exit_code == 0
    assert [m["tags"] for m in lines(run("matches", "--week", "4", "--json"))] == [["final"]]
    assert "2-1" in run("matches").stdout
    assert "counts" in run("matches", "show", "00.replay").stdout
    assert "empty" in lines(run("matches", "failures", "--json"))[0]["error"]
    assert run("matches", "remove").exit_code == 2
    assert run("matches", "remove", "--week", "3", input="n\n").exit_code == 1
    assert "Removed 2" in run("matches", "remove", "--week", "3", "--yes").stdout
    assert run("matches", "save", "--all", "-o", home / "out").exit_code == 0
    assert [path.read_bytes() for path in (home / "out").iterdir()] == [game()]


def test_a_mistyped_library_is_not_an_empty_one(run, tmp_path):
    result = run("matches", "--library", tmp_path / "nope.sqlite")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])


def test_a_library_can_be_moved(tmp_path):
    with Library(tmp_path / "a" / "one.sqlite") as library:
        add(library, game())
    (tmp_path / "a").rename(tmp_path / "b")
    with Library(tmp_path / "b" / "one.sqlite") as library:
        assert library.replay_bytes("game1") == game()


def test_a_listed_match_has_its_reports_timestamp(library):
    add(library, game())
    (match,) = library.iter_matches()
    summary = library.report(match.id)["match"]
    assert (match.timestamp, match.timestamp_exact) == (summary["timestamp"], True)
    assert match.timestamp.startswith("2026-03-08T20:00:00")
