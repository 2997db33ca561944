"""A captain who lost edits the file, picks its sidecar and chooses when to send it."""

import hashlib
import json
import random
from functools import cache
from itertools import permutations

import pytest

import backpost
from backpost import signing
from backpost.library import (
    MatchFilter,
    accept_header_only,
    compare_copies,
    dismiss,
    league_standings,
    library_history,
    review_queue,
)
from backpost.library.league.games import load_games
from backpost.library.receipts import open_chain, sign_received
from backpost.signing.trust import trust_key
from tests.library.forging import doctored, edited
from tests.library.making import START, add, game, script, statuses, with_header, without_frames
from tests.library.test_copies import GUID, no_decoder, recording
from tests.signing.making import make_key
from tools.writer import BLUE, ORANGE

LEAGUE = MatchFilter(league="s")
FIGURES = [f"scoreboard.{name}" for name in ("score", "goals", "assists", "saves", "shots")]


def counted(library):
    """The games that give someone points."""
    with library.database.reading() as db:
        games = list(load_games(db, LEAGUE, FIGURES))
    return [stored for stored in games if stored.winner and not stored.held]


def boards(stored):
    return {d.account: d.figures for side in stored.sides.values() for d in side.drivers}


def holds(library):
    return [item.kind for item in review_queue(library) if item.holds_result]


def forge_many(library, data, seed, tries):
    """Send in one doctored file at a time, and return how many of them counted."""
    (outcome,) = add(library, data, league="s")
    (honest,) = counted(library)
    loser, count = int(honest.winner == "blue"), 0
    for attempt in range(tries):
        if outcome.match_id:
            library.remove(outcome.match_id)
        forged = doctored(data, loser, random.Random(f"{seed} {attempt}"))
        (outcome,) = add(library, forged, league="s", restore=True)
        for stored in counted(library):
            count += 1
            assert (stored.winner, stored.mode) == (honest.winner, honest.mode), attempt
            assert [s.score for s in stored.sides.values()] == [
                s.score for s in honest.sides.values()
            ]
            for account, figures in boards(stored).items():
                assert all(map(lambda a, b: a <= b, figures, boards(honest)[account])), attempt
    return count


@pytest.mark.parametrize(
    "options",
    [
        {"score": (2, 1)},
        {"score": (2, 3), "overtime": True},
        {"score": (0, 1), "era": 2017},
        {"score": (3, 2), "era": 2017, "overtime": True},
        {"score": (1, 0), "playlist": 11, "match_type": "Online"},
    ],
    ids=str,
)
def test_no_header_edit_gives_the_loser_the_points_or_anyone_a_stat(library, options):
    assert forge_many(library, game(**options), options, tries=30) > 0


@pytest.mark.parametrize(
    "name", ["13c2", "2b37b", "rlcs", "replay-format-2018-05-17-v868-22-net7-modern-rigidbody"]
)
def test_nor_on_a_real_game(library, shared, name):
    forge_many(library, (shared / "replays" / f"{name}.replay").read_bytes(), name, tries=8)


def with_saves(count, **options):
    """The game that Ada wins 2-1, two seconds longer and with saves that she never made."""
    match = script(guid=GUID, **options)
    match.players[0].award(0, saves=count)
    match.advance(2)
    return match.to_bytes()


def saved_while_ahead(**options):
    """Bo leads, and claims that Ada gave up."""
    return with_header(recording([ORANGE], finish=False, **options), bForfeit=True, WinningTeam=1)


@cache
def honest_and_doctored():
    honest = [game(guid=GUID), game(guid=GUID, fps=6, recorder="Fay")]
    cut = script(guid=GUID).properties()["NumFrames"] // 2
    return honest, [
        edited(honest[0], Team1Score=3, WinningTeam=1, versions={"minor": 28}),
        edited(honest[1], Team1Score=4, WinningTeam=1, MaxChannels=7),
        edited(honest[0], NumFrames=cut, Team0Score=None, WinningTeam=1, bForfeit=True),
        without_frames(edited(honest[1], Team1Score=4, WinningTeam=1)),
        game(score=(1, 2), guid=GUID),
        game(score=(2, 3), overtime=True, guid=GUID),
        game(score=(0, 1), forfeit=BLUE, guid=GUID),
        game(("Ada", "Ringer"), guid=GUID),
        game(guid=GUID, minute=-600),
        with_saves(1),
        with_saves(40),
    ]


def receive(library, data, name, sidecar=None, key=None):
    outcomes = library.import_bytes(data, name, sidecar=sidecar, league="s").outcomes
    if key:
        sign_received(library, outcomes, "s", open_chain(library, "s", key)[0], key)
    return outcomes[0]


@pytest.mark.parametrize("seed", range(30))
def test_a_doctored_copy_never_counts_unheld_beside_an_honest_one(library, seed):
    rng, key = random.Random(seed), signing.generate_key("League")
    honest, forgeries = honest_and_doctored()
    files = rng.choices(honest, k=rng.randint(1, 3)) + rng.sample(forgeries, rng.randint(1, 3))
    rng.shuffle(files)
    signs = rng.random() < 0.5
    # A captain has the league's sidecars of other games and of all it received, and their own key.
    own_key = make_key("Captain")
    sidecars = [signing.sign_bytes(game(minute=99), key=key)]
    sidecars += [signing.sign_bytes(data, key=own_key) for data in files]
    honest_hashes, stored = {hashlib.sha256(data).hexdigest() for data in honest}, set()
    for number, data in enumerate(files):
        sidecar = rng.choice(sidecars) if rng.random() < 0.6 else None
        stored.add(receive(library, data, f"{number}.replay", sidecar, signs and key).sha256)
        if signs:
            sidecars += 2 * [signing.sign_bytes(data, key=key)]
        if stored & honest_hashes:
            assert {library.match(g.id).sha256 for g in counted(library)} <= honest_hashes
            assert library.count() == 1


def test_a_file_signed_on_receipt_is_not_demoted_by_what_comes_later(library):
    key, honest = signing.generate_key("League"), game(guid=GUID)
    first = receive(library, honest, "honest.replay", key=key)
    stray = signing.sign_bytes(game(minute=99), key=key)
    assert "another file's" in receive(library, honest, "again.replay", stray, key).message
    assert review_queue(library) == ()
    receive(library, edited(honest, Team1Score=3, WinningTeam=1), "edited.replay", key=key)
    receive(library, with_saves(0), "longer.replay", key=key)
    assert [library.match(stored.id).sha256 for stored in counted(library)] == [first.sha256]


@pytest.mark.parametrize(("rival_signed", "held"), [(False, []), (True, ["conflict"])])
def test_a_receipt_keeps_its_points_unless_its_rival_has_one_too(library, rival_signed, held):
    key = signing.generate_key("League")
    first = receive(library, game(guid=GUID), "first.replay", key=key)
    receive(library, game(score=(1, 2), guid=GUID), "later.replay", key=rival_signed and key)
    assert ([item.kind for item in review_queue(library)], holds(library)) == (["conflict"], held)
    assert (library.match(GUID).sha256, len(counted(library))) == (first.sha256, 1 - len(held))


def test_a_receipt_does_not_settle_who_gave_up(library):
    honest = game(score=(2, 1), forfeit=BLUE, guid=GUID)
    receive(library, edited(honest, WinningTeam=0), "flipped.replay", key=signing.generate_key("L"))
    receive(library, game(score=(2, 1), forfeit=BLUE, guid=GUID, fps=6), "theirs.replay")
    assert counted(library) == []


def test_a_forfeit_while_level_is_pointed_out(library):
    (outcome,) = add(library, game(score=(1, 1), forfeit=BLUE), league="s")
    assert "only its header says by which team" in outcome.message


def test_a_level_game_with_no_clock_is_not_won_by_its_header(library):
    match = recording([ORANGE, BLUE], finish=False, mutators={"unlimited_time": True})
    add(library, with_header(match, WinningTeam=1), league="s")
    assert (counted(library), holds(library)) == ([], ["unconfirmed"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_trusted_captain_cannot_sign_a_forgery_into_the_table(library, order):
    key, forged = make_key("Captain"), game(score=(1, 2), guid=GUID)
    trust_key(key.public)
    sidecar = signing.sign_bytes(forged, key=key)
    for data in (game(guid=GUID), forged)[::order]:
        receive(library, data, "a.replay", sidecar)
    assert (counted(library), library.count()) == ([], 1)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_header_that_names_another_game_does_not_swallow_it(library, order):
    first, second = game(), game(score=(3, 0), guid=GUID, minute=8)
    bridge = edited(first, MatchGUID=GUID, MatchStartEpoch=START + 8 * 60, MaxChannels=7)
    add(library, *((first, second, bridge)[index] for index in order), league="s")
    assert sorted(stored.sides["blue"].score for stored in counted(library)) == [2, 3]


def test_an_old_header_that_adds_more_than_the_last_goal_is_not_believed(shared):
    data = (shared / "replays" / "1f37.replay").read_bytes()
    forged = edited(data, rows=lambda name, number: number + 40 * (name == "Saves"))
    assert [player.scoreboard.goals for player in backpost.analyze(data).players] == [1, 0]
    assert [player.scoreboard.saves for player in backpost.analyze(forged).players] == [0, 0]


def test_an_old_version_number_does_not_make_the_audit_lenient(library):
    add(library, edited(game(), Team1Score=2, WinningTeam=1, versions={"minor": 28}), league="s")
    (match,) = library.iter_matches()
    assert (match.winner, match.orange.score, holds(library)) == ("blue", 1, ["alarm"])


def test_a_match_is_dated_and_placed_by_its_frames():
    data = edited(game(), MatchStartEpoch=None, Date="2026-04-01 10-00-00", MapName="Hoops_P")
    report, audit = backpost.analyze(data), backpost.audit(data)
    assert (report.match.started_at, report.match.header_claims) == ("2026-03-08T20:00:00Z", ())
    assert (audit.alarms, "dated by its frames" in audit.notes[0]) == ((), True)


def test_header_only_games_wait_until_they_are_accepted_and_are_checked_later(
    library, run, monkeypatch
):
    with monkeypatch.context() as patch:
        no_decoder(patch)
        add(library, game(), edited(game(minute=9), Team1Score=4, WinningTeam=1), league="s")
        add(library, game(minute=50))
    assert (counted(library), holds(library)) == ([], ["header_only"])
    assert "Accepted 2 header-only games" in run("matches", "accept", "--league", "s").stdout
    assert (len(counted(library)), accept_header_only(library, LEAGUE)) == (2, ())
    library.refresh()
    assert ([stored.winner for stored in counted(library)], holds(library)) == (["blue"], ["alarm"])


def test_a_longer_header_does_not_replace_an_accepted_one(library):
    honest = without_frames(game(guid=GUID))
    add(library, honest, league="s")
    accept_header_only(library)
    forged = without_frames(game(score=(2, 3), overtime=True, guid=GUID))
    assert statuses(add(library, forged)) == ["conflict"]
    assert counted(library) == []


def test_a_forfeit_in_the_header_alone_is_held_until_the_losers_copy_shows_it(library):
    add(library, saved_while_ahead(recorder="Bo"), league="s")
    assert library.report(GUID)["match"]["header_claims"] == ["winner", "forfeit"]
    # The same recording under the other player's name, and saved again a moment later.
    again = recording([ORANGE], finish=False, recorder="Ada")
    again.advance(1)
    add(
        library, saved_while_ahead(recorder="Ada"), with_header(again, bForfeit=True, WinningTeam=1)
    )
    assert (counted(library), holds(library)) == ([], ["unconfirmed"])
    add(library, saved_while_ahead(recorder="Ada", fps=6))
    assert ([stored.winner for stored in counted(library)], holds(library)) == (["orange"], [])


def test_such_a_forfeit_in_an_untagged_private_match_is_listed_but_not_held(library):
    add(library, saved_while_ahead(match_type="Private"))
    assert ([item.kind for item in review_queue(library)], holds(library)) == (["unconfirmed"], [])


def test_standings_say_when_an_older_backpost_took_results_from_headers(library):
    add(library, game(), league="s")
    with library.database.writing() as db:
        db.execute("UPDATE copies SET analysis_version = 1")
    assert "matches refresh" in league_standings(library, where=LEAGUE).warnings[0]
    library.refresh()
    assert not league_standings(library, where=LEAGUE).warnings


def test_an_admin_can_accept_such_a_forfeit(library):
    add(library, saved_while_ahead(), league="s")
    dismiss(library, review_queue(library)[0].id, "Ada says that she gave up.")
    assert [row.games_won for row in league_standings(library, where=LEAGUE).table] == [1, 0]


@pytest.mark.parametrize("order", [1, -1])
def test_the_rest_of_the_recording_refutes_it(library, order):
    whole = recording([ORANGE, BLUE, BLUE]).to_bytes()
    add(library, *[saved_while_ahead(), whole][::order], league="s")
    assert [stored.winner for stored in counted(library)] == ["blue"]


@pytest.mark.parametrize(("left_s", "height_uu", "held"), [(4, 93, 1), (0, 900, 1), (0, 93, 0)])
def test_a_lead_of_one_is_no_win_until_the_ball_is_down(library, left_s, height_uu, held):
    match = recording([ORANGE], finish=False)
    match.kickoff()
    match.touch(match.players[0])
    match.advance(match.clock_s - left_s)
    match.ball.place((0, 0, height_uu), moves=False)
    match.step()
    add(library, with_header(match, WinningTeam=1), league="s")
    assert holds(library) == ["unconfirmed"] * held


def test_a_team_that_walks_out_while_behind_is_seen_to_lose(library):
    match = recording([ORANGE], finish=False)
    match.leave(match.players[0])
    match.advance(1)
    add(library, with_header(match, bForfeit=True, WinningTeam=1), league="s")
    assert [stored.winner for stored in counted(library)] == ["orange"]


@pytest.mark.parametrize(("playlist", "winner"), [(10, "orange"), (6, None)])
def test_a_game_that_ended_early_has_one_result_everywhere(library, playlist, winner):
    kind = "Online" if winner else "Private"
    data = recording(
        [ORANGE], finish=False, playlist=playlist, match_type=kind, era=2017
    ).to_bytes()
    (outcome,) = add(library, data)
    assert backpost.analyze(data).match.winner == library.match(outcome.match_id).winner == winner
    assert (holds(library), bool(library_history(library).skipped)) == ([], not winner)


@pytest.mark.parametrize("minute", [0, 7 * 24 * 60])
def test_the_same_play_under_a_new_guid_is_the_same_game(library, minute):
    add(library, game(seed=1), game(seed=1, guid=GUID, minute=minute), league="s")
    add(library, game(seed=2, minute=8), league="s")
    assert [match.copies for match in library.iter_matches()] == [2, 1]


def test_another_recording_under_a_new_guid_is_known_by_its_start_and_goals(library):
    add(library, game(), game(guid=GUID, fps=6), league="s")
    assert (library.count(), len(counted(library))) == (1, 1)


def test_a_longer_copy_with_another_scoreboard_is_a_conflict_that_can_be_seen(library, run):
    first, second = add(library, game(guid=GUID), with_saves(40), league="s")
    assert (second.status, holds(library)) == ("conflict", ["conflict"])
    comparison = compare_copies(library, first.match_id)
    assert (comparison.first.sha256, comparison.second.sha256) == (first.sha256, second.sha256)
    assert ("Ada: saves", "0", "40") in [tuple(vars(d).values()) for d in comparison.differences]
    assert "Ada: saves" in run("matches", "compare", "game1", "game2").stdout
    assert json.loads(run("matches", "compare", GUID, "--json").stdout) == comparison.to_dict()
    library.choose(first.sha256)
    assert len(counted(library)) == 1


def test_a_copy_that_hides_a_player_is_a_conflict(library):
    with_ringer = script(guid=GUID)
    with_ringer.join("Ringer", BLUE)
    with_ringer.advance(1)
    assert statuses(add(library, with_ringer.to_bytes(), game(guid=GUID)))[1] == "conflict"
