"""Several files of one match."""

from itertools import permutations

import pytest

from backpost.errors import StreamError
from backpost.library import Library, compare_copies, dismiss, review_queue
from backpost.version import ANALYSIS_VERSION
from tests.library.making import (
    FOXES,
    OWLS,
    START,
    add,
    game,
    script,
    statuses,
    with_header,
    without_frames,
)
from tools.writer import BLUE, ORANGE, ScriptedMatch

GUID = "A" * 32


def raise_analysis_version(monkeypatch):
    for module in ("importing.intake", "importing.run", "refreshing"):
        monkeypatch.setattr(f"backpost.library.{module}.ANALYSIS_VERSION", ANALYSIS_VERSION + 1)


def recording(goals, *, finish=True, **options):
    """One 1v1, recorded up to its last listed goal or to the end."""
    match = ScriptedMatch(**{"guid": GUID, "start": START, "fps": 5, "length_s": 40, **options})
    players = match.join("Ada", BLUE), match.join("Bo", ORANGE)
    for team in goals:
        match.kickoff()
        match.touch(players[team])
        match.advance(3)
        match.goal(players[team])
    if finish:
        match.kickoff()
        match.touch(players[0])
        match.advance(match.clock_s)
        match.finish()
    return match


def only(library):
    (match,) = library.iter_matches()
    return match


def score(library):
    return only(library).blue.score, only(library).orange.score


def kinds(library):
    return [item.kind for item in review_queue(library)]


def test_the_fullest_copy_counts_in_any_order(tmp_path):
    whole = recording([BLUE, ORANGE, ORANGE]).to_bytes()
    copies = whole, recording([BLUE], finish=False).to_bytes(), without_frames(whole)
    ids = set()
    for number, order in enumerate(permutations(copies)):
        with Library(tmp_path / f"{number}.sqlite") as library:
            add(library, *order)
            assert (score(library), only(library).copies, kinds(library)) == ((1, 2), 3, [])
            assert library.replay_bytes(only(library).id) == whole
            ids.add(only(library).id)
    assert len(ids) == 1


@pytest.mark.parametrize("edited_first", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        {"Team1Score": 5, "WinningTeam": 1},
        {"Team1Score": 5, "MatchGUID": "B" * 32, "Id": "C" * 32, "MatchStartEpoch": START + 9000},
    ],
)
def test_the_honest_copy_counts_and_the_edit_is_shown(library, edit, edited_first):
    files = [game(), with_header(script(), **edit)][:: -1 if edited_first else 1]
    assert statuses(add(library, *files)) == ["added", "conflict"]
    assert (score(library), only(library).disputed) == ((2, 1), True)
    (item,) = review_queue(library)
    assert (item.kind, item.holds_result) == ("conflict", False)
    assert "it ends 2-5, not 2-1" in item.occurrences[0].reason


def test_breaking_the_frames_does_not_hide_an_edit(library):
    add(library, without_frames(with_header(script(), Team1Score=5)), game())
    assert (score(library), kinds(library)) == ((2, 1), ["conflict"])


def test_a_longer_forgery_that_passes_the_audit_replaces_nothing(library):
    forged = script(score=(2, 3), overtime=True, guid=GUID).to_bytes()
    assert statuses(add(library, game(guid=GUID), forged)) == ["added", "conflict"]
    assert score(library) == (2, 1)
    assert [item.holds_result for item in review_queue(library)] == [True]
    library.choose("game2")
    assert (score(library), kinds(library)) == ((2, 3), [])
    add(library, game(score=(4, 1), guid=GUID))
    assert (score(library), kinds(library)) == ((2, 3), ["conflict"])


def test_a_header_alone_counts_only_over_frames_that_stop_sooner(library):
    part = recording([BLUE], finish=False).to_bytes()
    files = without_frames(part), part, without_frames(recording([BLUE]).to_bytes())
    assert statuses(add(library, *files)) == ["added", "fuller", "fuller"]


@pytest.mark.parametrize("name", ["13c2", "140a5", "e4598", "rl-255", "d044"])
def test_a_real_header_agrees_with_its_own_frames(library, shared, name):
    data = (shared / "replays" / f"{name}.replay").read_bytes()
    assert statuses(add(library, without_frames(data), data)) == ["added", "fuller"]


def test_a_swapped_account_is_a_conflict(library):
    add(library, game(guid=GUID), game(("Ada", "Ringer"), guid=GUID))
    assert "Ringer in place of Al" in library.copies(GUID)[1].disagreement


def test_a_rename_in_the_game_is_a_plain_duplicate(library):
    assert statuses(add(library, game(), with_header(script(), ReplayName="gg")))[1] == "duplicate"
    assert kinds(library) == []


def test_two_games_under_one_guid_both_count_and_are_shown(library):
    second = script(score=(0, 3), minute=8, guid=GUID)
    outcomes = add(library, game(guid=GUID), second.to_bytes(), with_header(second, ReplayName="x"))
    assert statuses(outcomes) == ["added", "added", "duplicate"]
    assert outcomes[2].match_id == outcomes[1].match_id
    (item,) = review_queue(library)
    assert (item.kind, len(item.occurrences)) == ("shared_guid", 2)


def test_one_game_under_a_new_date_does_not_count_twice(library):
    assert statuses(add(library, game(guid=GUID), game(guid=GUID, minute=8)))[1] == "conflict"
    library.split("game2")
    assert (library.count(), kinds(library)) == (2, ["shared_guid"])


@pytest.mark.parametrize("year", [1960, 9000])
def test_a_copy_with_an_absurd_date_can_be_compared(library, year):
    edited = with_header(script(guid=GUID), MatchStartEpoch=0, Date=f"{year}-01-02 03-04-05")
    honest, absurd = add(library, game(guid=GUID), without_frames(edited))
    differences = compare_copies(library, honest.sha256, absurd.sha256).differences
    told = [tuple(vars(difference).values()) for difference in differences]
    assert ("Start", "2026-03-08 20:00:00Z", f"{year}-01-02 03:04:05") in told


def test_a_file_saved_before_a_restart_is_not_the_game_after_it(library):
    both = recording([ORANGE, ORANGE], finish=False)
    before = both.to_bytes()
    both.restart()
    both.kickoff()
    both.touch(both.players[0])
    both.advance(5)
    both.goal(both.players[0])
    both.kickoff()
    both.touch(both.players[0])
    both.advance(both.clock_s)
    both.finish()
    add(library, before, both.to_bytes())
    assert sorted((m.blue.score, m.orange.score) for m in library.iter_matches()) == [
        (0, 2),
        (1, 0),
    ]
    assert kinds(library) == ["shared_guid", "unfinished", "restart"]


@pytest.mark.parametrize("era", [2017, 2026])
def test_without_a_guid(library, era):
    def saved(by, **options):
        scripted = script(guid="", era=era, recorder=by, **options)
        scripted.players[0].ping(len(f"{by}{options}"))  # no two recordings have the same frames
        return with_header(scripted, Id=f"{by}{options}")

    files = saved("Ada"), saved("Al"), saved("Ada", minute=7), saved("Flo", score=(1, 2))
    assert statuses(add(library, *files))[::2] == ["added", "added"]
    assert [match.copies for match in library.iter_matches()].count(2) == 1
    assert library.count() == 3


def test_tags_and_dismissals_survive_a_fuller_copy_and_a_refresh(library, monkeypatch):
    uneven = game(OWLS, FOXES[:1])
    (first,) = add(library, without_frames(uneven), league="spring", week=2)
    library.tag(first.match_id, add=["final"])
    assert statuses(add(library, uneven)) == ["fuller"]
    dismiss(library, review_queue(library)[0].id, "Agreed by both captains.")
    raise_analysis_version(monkeypatch)
    assert statuses(library.refresh().outcomes) == ["refreshed", "refreshed"]
    add(library, uneven)
    match = only(library)
    assert (match.id, match.league, match.week) == (first.match_id, "spring", "2")
    assert (match.tags, match.complete, kinds(library)) == (("final",), True, [])


def no_decoder(patch):
    def refuse(*_):
        raise StreamError("a patch that is too new")

    patch.setattr("backpost.replay.decode_stream", refuse)


def test_header_only_copies_become_one_match_once_their_frames_are_read(library, monkeypatch):
    # Before October 2024 a header held no GUID.
    files = [with_header(script(guid=GUID, fps=fps), MatchGUID=None, Id=str(fps)) for fps in (5, 6)]
    with monkeypatch.context() as patch:
        no_decoder(patch)
        _, second = add(library, *files)
    library.tag(second.match_id, week=3, add=["kept"])
    assert statuses(library.refresh().outcomes) == ["refreshed", "refreshed"]
    assert library.match(second.match_id) == only(library)
    assert (only(library).week, only(library).tags, only(library).complete) == (
        "3",
        ("kept",),
        True,
    )
    assert library.refresh().outcomes == ()


def test_a_refresh_never_loses_frames_or_a_match(library, monkeypatch, tmp_path):
    (tmp_path / "gone.replay").write_bytes(game(minute=10))
    library.import_files(tmp_path)
    (tmp_path / "gone.replay").unlink()
    add(library, game())
    raise_analysis_version(monkeypatch)
    no_decoder(monkeypatch)
    assert statuses(library.refresh().outcomes) == ["failed", "known"]
    assert [match.complete for match in library.iter_matches()] == [True, True]


def test_a_refresh_joins_one_play_that_was_stored_twice_but_not_what_an_admin_split(
    library, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("backpost.library.importing.intake._play", lambda *_: None)
        add(library, game(seed=1), game(seed=1, minute=9000), league="s")
        _, second = add(library, game(guid=GUID, minute=9), game(guid=GUID, minute=9, fps=6))
    library.split(second.sha256)
    assert library.count() == 4
    raise_analysis_version(monkeypatch)
    messages = [outcome.message for outcome in library.refresh().outcomes]
    assert [match.copies for match in library.iter_matches()] == [2, 1, 1]
    assert "stored twice" in messages[1]
