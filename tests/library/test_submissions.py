"""What captains send, honestly or not, and what they are told."""

import json
from dataclasses import replace

import pytest

from backpost import library as api
from backpost import signing
from backpost.library import Library, SubmissionError, Upload, submit_series
from backpost.library.receipts import league_chain, open_chain
from backpost.library.submissions import links, receiving, records
from backpost.library.submissions.answers import team_fixtures
from tests.library.captaining import DAY_MIN, FIXTURES, owls_win, send, set_up
from tests.library.forging import edited
from tests.library.making import BEARS, FOXES, OWLS, WOLVES, add, game, zipped
from tools.writer import Account


@pytest.fixture
def league(tmp_path):
    with Library(tmp_path / "league.sqlite") as library:
        set_up(library)
        yield library


def items(library, kind):
    return [item for item in api.review_queue(library) if item.kind == kind]


def points(library):
    return {row.team: row.points for row in api.league_standings(library).table if row.points}


def test_a_series_counts_once_whoever_sends_it_and_however_often(league):
    answer = send(league, "Owls", (2, 1), *owls_win())
    assert (answer.summary, answer.problems) == ("Week 1 against Foxes stands as a 2-1 win.", ())
    packed = zipped({f"{n}.replay": data for n, data in enumerate(owls_win())})
    answer = send(league, "Foxes", (1, 2), Upload("series.zip", packed))
    assert (answer.summary, answer.problems) == ("Week 1 against Owls stands as a 1-2 loss.", ())
    assert (league.count(), points(league), items(league, "stated_score")) == (3, {"Owls": 3}, [])


@pytest.mark.parametrize(
    ("kept", "words"),
    [
        ((0, 1), "Game 3 is missing. By your score, Owls won it."),
        ((0, 2), "Game 1 or 2 is missing. By your score, Foxes won it."),
        ((1, 2), "Game 1 or 3 is missing. By your score, Owls won it."),
        ((0,), "2 of the 3 games are missing."),
        ((), "No replay has come yet."),
    ],
)
def test_a_missing_game_is_named_as_far_as_it_can_be(league, kept, words):
    assert send(league, "Owls", (2, 1), *(owls_win()[n] for n in kept)).problems[0] == words


def test_only_the_ringers_own_captain_is_told(league):
    games = game(("Ada", "Ringer")), game(minute=7)
    problems = send(league, "Owls", (2, 0), *games).problems
    assert problems == ("Ringer is not on your roster. An admin will look.",)
    assert send(league, "Foxes", (0, 2)).problems == ()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"blue": BEARS, "orange": WOLVES}, "not those of Foxes and Owls"),
        ({"orange": BEARS}, "not those of Foxes and Owls"),
        ({"orange": ("Pal", "Chum"), "team_names": ("Owls", "Foxes")}, "roster of Foxes played"),
        ({"minute": -7 * DAY_MIN}, "played on 2026-03-01"),
        ({"minute": 14 * DAY_MIN}, "played on 2026-03-22"),
        ({"minute": 7 * DAY_MIN}, "week 2"),
    ],
)
def test_a_game_that_is_not_the_fixtures_leaves_no_trace(league, options, words):
    queue = api.review_queue(league)
    answer = send(league, "Owls", (2, 0), game(**options), b"no replay")
    assert [words in problem for problem in answer.problems] == [False, True]
    assert "nothing has changed" in answer.summary
    assert (league.count(), league.failures(), api.review_queue(league)) == (0, (), queue)
    assert answer.fixture.stated is None


def test_with_no_dates_a_game_from_before_the_season_is_refused(tmp_path):
    with Library(tmp_path) as library:
        set_up(library, [replace(fixture, day=None) for fixture in FIXTURES])
        assert send(library, "Bears", (2, 0), game(BEARS, WOLVES)).submission.accepted
        answer = send(library, "Owls", (2, 0), game(minute=-14 * DAY_MIN), game())
        assert "before this season began" in answer.problems[0]
        assert library.count() == 2


def test_a_stored_game_cannot_be_moved_disputed_or_revived_from_elsewhere(league):
    theirs, removed, cup = game(BEARS, WOLVES, guid="A" * 32), game(minute=30), game(minute=40)
    add(league, theirs, game(minute=2 * DAY_MIN), removed, league="spring", week=1)
    add(league, cup, league="cup")
    league.remove("game3.replay")
    before = list(league.iter_matches())
    rival = edited(theirs, Team1Score=9)
    under_their_guid = game(OWLS, FOXES, guid="A" * 32)
    sent = send(league, "Owls", (2, 0), rival, under_their_guid, removed, cup).submission
    assert [bool(file.refusal) for file in sent.files] == [True] * 4
    again = send(league, "Owls", (2, 0), game(minute=2 * DAY_MIN), index=1)
    assert "already in week 1" in again.problems[0]
    assert list(league.iter_matches()) == before


def test_a_copy_cannot_turn_ones_own_game_into_another_fixtures(league):
    send(league, "Owls", (2, 0), edited(game(guid="B" * 32), Team0Score=9))
    assert not send(league, "Owls", (2, 0), game(BEARS, WOLVES, guid="B" * 32)).submission.accepted
    assert {place.blue for place in api.game_places(league).values()} == {"Owls"}


def test_a_doctored_copy_wins_nothing_and_shows_no_evidence(league):
    forged = [edited(data, Team1Score=9, WinningTeam=1) for data in (game(), game(minute=7))]
    answer = send(league, "Foxes", (2, 0), *forged)
    assert answer.problems == tuple(f"Game {n} is waiting for an admin." for n in (1, 2))
    assert (points(league), len(items(league, "alarm"))) == ({}, 2)
    honest = send(league, "Owls", (2, 0), game(), game(minute=7))
    assert points(league) == {"Owls": 3}
    said = json.dumps([answer.to_dict(), honest.to_dict()]).lower()
    assert not any(word in said for word in ("alarm", "audit", "edit", "header", "contradict"))


@pytest.mark.parametrize("signs", [False, True])
def test_a_rewritten_copy_that_comes_second_takes_no_win(league, signs):
    if signs:
        open_chain(league, "spring", signing.generate_key())
    send(league, "Owls", (2, 0), game(guid="A" * 32), game(minute=7))
    send(league, "Foxes", (2, 0), game(score=(2, 3), guid="A" * 32))
    assert (points(league), len(items(league, "conflict"))) == ({}, 1)
    # With one lost game held, two earlier scrims are the only whole series that is left.
    send(league, "Foxes", (2, 0), *(game(score=(0, n), minute=-10 * n) for n in (1, 2)))
    assert points(league) == {}


def test_namesakes_who_come_first_cannot_shut_out_the_real_games(league):
    namesakes = [tuple(Account(n, id=ord(n[0]) * len(n)) for n in team) for team in (OWLS, FOXES)]
    send(league, "Foxes", (2, 0), *(game(*namesakes, (0, 1), minute=-m) for m in (10, 20)))
    assert send(league, "Owls", (2, 1), *owls_win()).fixture.state == "held"
    assert points(league) == {}


def test_a_forgery_filed_under_another_fixture_does_not_silence_the_winner(league):
    send(league, "Foxes", (2, 0), game(score=(2, 3), guid="A" * 32, minute=2 * DAY_MIN), index=1)
    send(league, "Foxes", (2, 0), game(score=(0, 1)), game(score=(0, 2), minute=7))
    answer = send(league, "Owls", (2, 0), game(guid="A" * 32, minute=2 * DAY_MIN))
    assert "stored outside this fixture" in answer.problems[0]
    assert len(items(league, "stated_score")) == 1


def test_a_ruling_on_one_game_does_not_hide_a_later_false_result(league):
    last = send(league, "Owls", (2, 1), *owls_win()).submission.files[-1].match_id
    api.add_ruling(league, "spring", api.Override(last, "To be played again.", void=True))
    assert items(league, "stated_score") == []
    send(league, "Foxes", (1, 2), game(score=(0, 4), minute=60))
    assert len(items(league, "stated_score")) == 1


def test_a_captain_who_sends_a_warm_up_is_told_so_once(league):
    warm_up = game(score=(0, 4), minute=-7)
    (problem,) = send(league, "Owls", (2, 1), warm_up, *owls_win()).problems
    assert problem.startswith("There are 4 games, more than a best of 3 needed.")
    send(league, "Foxes", (2, 0))
    assert "No replay counts yet" in items(league, "stated_score")[0].occurrences[0].reason


def test_a_conflict_of_three_copies_is_about_one_game(league):
    send(league, "Owls", (2, 0), *(game(score=(n, 1), guid="A" * 32) for n in (2, 3, 4)))
    assert "Void this game" in [remedy.label for remedy in items(league, "conflict")[0].remedies]


def test_a_sidecar_cannot_hold_a_game(league):
    signing.generate_key()
    send(league, "Owls", (2, 1), *owls_win())
    stray = signing.sign_bytes(game(BEARS, WOLVES), name="1.replay")
    packed = Upload("a.zip", zipped({"1.replay": game(), "1.replay.sig": stray}))
    loose = Upload("1.replay", game(), stray), Upload("1.replay.sig", stray)
    assert send(league, "Foxes", (1, 2), packed, *loose).problems == ()
    assert (items(league, "signature"), points(league)) == ([], {"Owls": 3})


def test_a_false_score_is_queued_until_it_is_corrected_or_ruled_on(league):
    answer = send(league, "Foxes", (2, 1), *owls_win())
    assert "but the replays show Owls 2, Foxes 1" in answer.problems[0]
    (item,) = items(league, "stated_score")
    assert points(league) == {"Owls": 3}
    send(league, "Foxes", (1, 2))
    assert items(league, "stated_score") == []
    send(league, "Foxes", (2, 0))
    api.dismiss(league, item.id, "A slip.")
    assert items(league, "stated_score") == []
    send(league, "Foxes", (2, 1))
    (item,) = items(league, "stated_score")
    (score,) = (remedy.ruling for remedy in item.remedies if remedy.action == "score")
    api.add_ruling(league, "spring", replace(score, reason="The replays stand."))
    assert items(league, "stated_score") == []
    with pytest.raises(SubmissionError, match="has ruled"):
        send(league, "Foxes", (2, 1))


def test_captains_who_disagree_are_queued_though_no_replay_came(league):
    send(league, "Owls", (2, 0))
    assert "Owls stated another score" in send(league, "Foxes", (2, 1)).problems[-1]
    (item,) = items(league, "stated_score")
    assert "Foxes 2, Owls 1" in item.occurrences[0].reason
    assert points(league) == {}


def test_an_impossible_score_or_another_teams_fixture_is_refused(league):
    for score in ((0, 0), (5, 3), (-1, 2)):
        with pytest.raises(SubmissionError, match="not the goals"):
            send(league, "Owls", score)
    theirs = team_fixtures(league, "spring", "Bears")[0].id
    with pytest.raises(SubmissionError, match="not a fixture of Owls"):
        submit_series(league, "spring", "Owls", theirs, [], won=2, lost=0)


def test_a_flood_is_cut_off_for_that_team_alone(league, monkeypatch):
    monkeypatch.setattr(receiving, "MOST_REPLAYS", 2)
    monkeypatch.setattr(records, "MOST_AN_HOUR", 2)
    assert "past the limit" in send(league, "Owls", (2, 1), *owls_win(), b"x").problems[0]
    assert "2 replays for a fixture" in send(league, "Owls", (2, 1), owls_win()[2]).problems[0]
    with pytest.raises(api.TooOftenError):
        send(league, "Owls", (2, 1))
    assert send(league, "Foxes", (1, 2), owls_win()[2]).fixture.state == "played"


def test_what_is_stored_is_signed_where_the_league_signs(league, run, tmp_path):
    signing.generate_key()
    (first := tmp_path / "first.replay").write_bytes(game(BEARS, WOLVES))
    run("import", first, "--league", "spring", "--week", 1, "--sign", "--library", league.path)
    (taken,) = send(league, "Owls", (2, 0), game()).submission.files
    assert league_chain(league, "spring")
    assert league.kept_replays.sidecar_of(taken.sha256).exists()


def test_a_link_and_a_statement_follow_a_renamed_team(league):
    secret = links.make_link(league, "spring", "owls")
    send(league, "Owls", (2, 0))
    owls = api.stored_league(league, "spring").teams[0]
    api.edit_team(league, "spring", "Owls", replace(owls, name="Awls"))
    assert links.captain_with(league, secret) == links.Captain("spring", "Awls")
    assert team_fixtures(league, "spring", "Awls")[0].stated == (2, 0)
    newer = links.make_link(league, "spring", "Awls")
    assert links.captain_with(league, secret) is None
    links.revoke_link(league, "spring", "Awls")
    assert links.captain_with(league, newer) is None


def test_the_commands_make_links_and_list_what_was_sent(league, run, monkeypatch):
    monkeypatch.setenv("BACKPOST_LIBRARY", str(league.path))
    made = run("league", "link", "spring", "Owls", "--address", "https://league.example/").stdout
    address, _, secret = made.strip().partition("#")
    assert address == "https://league.example/captain"
    assert links.captain_with(league, secret).team == "Owls"
    assert run("league", "links", "spring").stdout.count("No link") == 3
    run("league", "link", "spring", "Owls", "--revoke")
    run("league", "public", "spring", "on")
    assert (links.captain_with(league, secret), links.is_public(league, "spring")) == (None, True)
    send(league, "Owls", (2, 1))
    assert "2-1" in run("league", "submissions", "spring").stdout
    assert "no team Owl." in run("league", "link", "spring", "Owl").stderr
