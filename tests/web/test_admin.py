"""The admin's pages, through their forms. test_admin_season.py runs them in Chromium."""

import html
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from backpost.library import league_standings, review_queue, stored_league
from backpost.library.league.remembered import remember_league
from backpost.library.players.accounts import find_player, merge_players
from backpost.library.review.corrections import corrections
from backpost.library.review.effects import decision_count
from backpost.signing import verify_chain
from backpost.web.pages.messages import without_commands
from backpost.web.pages.site_pages import LeagueSite
from tests.library.making import BEARS, FOXES, OWLS, WOLVES, add, game, without_frames
from tests.web.conftest import client_of
from tests.web.making import HOSTILE, words_of
from tests.web.running import (
    ROSTERS,
    WITH_RINGER,
    bears_against_wolves,
    confirm,
    follow,
    owls_against_foxes,
    play_week_1,
    set_up,
)

SPRING = {"league": "spring"}


@pytest.fixture
def admin(library):
    set_up(library)
    with client_of(library) as client:
        yield client


@pytest.fixture
def queue(admin, library):
    play_week_1(library)
    return admin.get("/review", params=SPRING)


def points(library):
    return {row.team: row.points for row in league_standings(library).table}


def kinds(library):
    return [item.kind for item in review_queue(library)]


def undo_latest(admin):
    return confirm(admin, follow(admin, admin.get("/league/rulings", params=SPRING), "Undo"))


def test_no_page_advises_a_command_and_every_remedy_previews_without_storing(admin, library):
    play_week_1(library)
    strays = game(OWLS, BEARS, minute=500), game(("X", HOSTILE), ("Y", "Z"), minute=600)
    add(library, *strays, without_frames(game(FOXES, WOLVES, minute=700)), league="spring", week=1)
    add(library, game(FOXES, WOLVES, minute=9000), league="spring", week=2)
    add(library, game(minute=9500), b"no replay")
    before, seen, waiting = decision_count(library), set(), ["/league"]
    while waiting:
        answer = admin.get(path := waiting.pop())
        assert answer.status_code == 200, path
        assert "<img" not in answer.text, path
        assert not re.search(r"`|\s--\w|TOML|\.toml|\bNone\b(?! of it)", words_of(answer.text)), (
            path
        )
        links = re.findall(r'href="(/(?:league|review|standings|manage)[^"#]*)', answer.text)
        waiting += (fresh := {html.unescape(link) for link in links} - seen)
        seen |= fresh
    offered = set(re.findall(r"kind=(\w+)", " ".join(seen)))
    assert offered >= {"void", "extra", "forfeit", "register", "move", "suspend", "name_teams"}
    assert (decision_count(library), corrections(library)) == (before, [])


def test_a_sheet_is_shown_before_it_is_used_and_a_bad_one_changes_nothing(admin, library):
    def send(content, **data):
        files = {"sheet": ("teams.csv", content)}
        return admin.post("/league/teams/sheet", params=SPRING, files=files, data=data)

    joined = ROSTERS + b"Hares,Hal,9\n"
    assert "shirt → not used" in words_of(send(joined).text)
    assert "would leave the league: Wolves" in words_of(send(ROSTERS.split(b"Wolves")[0]).text)
    assert send(b"Fruit\napple", save="yes").status_code == 422
    assert len(stored_league(library, "spring").teams) == 4
    send(joined, save="yes")
    assert len(stored_league(library, "spring").teams) == 5


def form_of(answer):
    """Return what a browser would send for a page that is left as it is."""
    inputs = re.findall(r'<input (?:type="hidden" )?name="(\w+)" value="([^"]*)"', answer.text)
    for name, options in re.findall(r'<select name="(\w+)"(.*?)</select>', answer.text, re.S):
        inputs += [(name, value) for value in re.findall(r'value="([^"]*)" selected', options)]
    return {name: html.unescape(value) for name, value in inputs}


def test_settings_teams_and_fixtures_are_corrected_and_a_mistake_keeps_what_was_typed(
    admin, library
):
    def save(path, **changes):
        return admin.post(path, data=form_of(admin.get(path)) | changes)

    before = stored_league(library, "spring")
    save("/league/settings?league=spring")
    assert vars(stored_league(library, "spring")) | {"revision": 0} == vars(before) | {
        "revision": 0
    }
    refused = save("/league/settings?league=spring", time_zone="Londn", win="2.5")
    assert (refused.status_code, form_of(refused)["win"]) == (409, "2.5")
    save("/league/settings?league=spring", win="2.5", mutators="False", stage0="Cup")
    team = "/league/team?league=spring&team=Owls"
    assert "is not an account id" in save(team, id0="7.66E+16").text
    save(team, name="Hoots", player1="", player2="Oz", id2="steam:76561190000000009", from2="2")
    save("/league/fixture?league=spring&index=3", week="Week 3", day="2026-04-01")
    league = stored_league(library, "spring")
    assert (league.points.win, league.rules.mutators, league.stages[0].table) == (2.5, False, False)
    assert [(p.names, p.from_week) for p in league.teams[0].roster] == [
        (("Ada",), None),
        (("Oz",), 2),
    ]
    assert (league.fixtures[3].week, str(league.fixtures[3].day)) == ("3", "2026-04-01")
    assert "Hoots" in words_of(admin.get("/league?league=spring&week=1").text)
    admin.post("/league/schedule/generate", params=SPRING, data={"meetings": 2, "save": "yes"})
    assert len(stored_league(library, "spring").fixtures) == 12


def test_a_league_in_a_file_is_taken_in_with_its_rulings(library, tmp_path):
    file = tmp_path / "cup.toml"
    file.write_text('tag = "cup"\n[[adjustments]]\nteam = "Owls"\npoints = 2\nreason = "Kit."')
    add(library, game(), league="cup")
    remember_league(library, file)
    with client_of(library) as client:
        assert "Take it in" in client.get("/league/teams?league=cup").text
        client.post("/league/new?league=cup")
    assert stored_league(library, "cup").adjustments[0].reason == "Kit."


def test_a_choice_of_copy_is_previewed_kept_and_undone(admin, library, queue):
    copies = follow(admin, queue, "Choose which copy counts")
    assert "Score 3-1 1-3 Winner Owls Foxes" in words_of(copies.text)
    assert not re.search("(?i)blue|orange|started_at", words_of(copies.text))
    shown = follow(admin, copies, "Choose this copy")
    assert "0 → 3" in words_of(shown.text)
    assert points(library)["Owls"] == 0
    assert confirm(admin, shown, " ").status_code == 422
    confirm(admin, shown, "The stream shows it.", by="Kim")
    assert (points(library)["Owls"], "conflict" in kinds(library)) == (3, False)
    record = words_of(undo_latest(admin).text)
    assert re.search("The stream shows it.* by Kim .* Undone", record)
    assert (points(library)["Owls"], "conflict" in kinds(library)) == (0, True)


def test_a_merge_settles_a_second_account_and_is_undone(admin, library, queue):
    merging = follow(admin, queue, "Merge with another account")
    assert "two people" in confirm(admin, merging, main=find_player(library, "Bo").id).text
    confirm(admin, merging, main=find_player(library, "Bea").id)
    assert "unregistered" not in kinds(library)
    assert "Ringo is the same person as Bea" in undo_latest(admin).text
    assert "unregistered" in kinds(library)
    assert len(find_player(library, "Bea").accounts) == 1


@pytest.mark.parametrize("remedy", ["Move it to week 2", "Add it to the schedule"])
def test_a_series_in_the_wrong_week_is_made_to_count_and_undone(admin, library, remedy):
    add(library, game(OWLS, BEARS), game(OWLS, BEARS, minute=10), league="spring", week=1)
    confirm(admin, follow(admin, admin.get("/review"), remedy))
    assert points(library)["Owls"] == 3
    undo_latest(admin)
    assert (points(library)["Owls"], kinds(library)) == (0, ["unscheduled"])


def test_a_suspension_is_recorded_by_name(admin, library, queue):
    confirm(admin, follow(admin, queue, "Suspend Ringo"), to_week="3")
    record = admin.get("/league/rulings", params=SPRING).text
    assert "Ringo is suspended from week 2 to week 3" in record


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["Give this game to Owls"], ["Void this game"]),
        (["Choose which copy counts", "Choose this copy"], ["Give this game to Foxes"]),
        (["Give this game to Owls"], ["Choose which copy counts", "Choose this copy"]),
        (["Give this game to Owls"], ["Give this game to Foxes"]),
    ],
)
def test_the_second_of_two_admins_is_stopped_and_told_what_the_first_did(
    admin, library, queue, first, second
):
    pages = []
    for links in (first, second):
        pages.append(queue)
        for words in links:
            pages[-1] = follow(admin, pages[-1], words)
    confirm(admin, pages[0], "Seen on stream.", by="Kim")
    count, late = decision_count(library), confirm(admin, pages[1], "My view.", by="Lee")
    assert (late.status_code, decision_count(library), points(library)["Owls"]) == (409, count, 3)
    assert re.search("Already decided by Kim: .*Seen on stream.", late.text)
    assert 'value="My view."' in late.text


def test_of_two_rulings_at_the_same_moment_just_one_is_stored(admin, library, queue):
    pages = [follow(admin, queue, f"Give this game to {team}") for team in ("Owls", "Foxes")]
    with ThreadPoolExecutor(2) as threads:
        answers = threads.map(lambda page: confirm(admin, page).status_code, pages)
    assert sorted(answers) == [200, 409]
    assert len(stored_league(library, "spring").rulings) == 1


def test_a_bot_flag_keeps_its_notes_and_decision_and_the_site_has_neither(admin, library):
    play_week_1(library)
    with library.database.writing() as db:
        db.execute("UPDATE appearances SET assessment = 'review' WHERE name = 'Wes'")
    (flag,) = [item for item in review_queue(library) if item.kind == "bot"]
    noted = admin.post(f"/review/{flag.id}/note", data={"note": "Asked for a handcam", **SPRING})
    assert ("Asked for a handcam" in noted.text, "bot" in kinds(library)) == (True, True)
    shown = admin.get("/review/dismiss", params={"item": flag.id, **SPRING})
    confirm(admin, shown, "The handcam clears him", by="Kim")
    closed = words_of(admin.get("/review?league=spring&dismissed=true").text)
    assert re.search("by Kim : The handcam clears him .*Asked for a handcam", closed)
    site = download(admin, "site")
    assert not [name for name in site.namelist() if b"handcam" in site.read(name)]


def test_accepting_a_held_game_shows_its_effect_first(admin, library):
    patched = [without_frames(game()), without_frames(game(score=(4, 0), minute=10))]
    add(library, *patched, league="spring", week=1)
    shown = follow(admin, admin.get("/review"), "Accept it as it is")
    assert ("0 → 3" in words_of(shown.text), points(library)["Owls"]) == (True, 0)
    confirm(admin, shown)
    assert points(library)["Owls"] == 3
    page = admin.get(f"/matches/{library.matches().matches[0].id}").text
    assert "as the recorded play does not show it: the score" in page


def test_matches_are_retagged_and_removed_only_once_confirmed(admin, library):
    first, second = (each.match_id for each in add(library, game(), game(minute=10), week=1))
    admin.post("/manage/tag", data={"match": [first, second], "to": "Spring", "add": "a, b"})
    admin.post("/manage/tag", data={"match": first, "week": "-", "remove": "a"})
    labels = [(match.league, match.week, match.tags) for match in library.iter_matches()]
    assert labels == [("spring", None, ("b",)), ("spring", "1", ("a", "b"))]
    assert admin.post("/manage/remove").status_code == 422
    assert "Remove 1 match?" in admin.post("/manage/remove", data={"match": first}).text
    assert library.count() == 2
    admin.post("/manage/remove", data={"match": first, "sure": "yes"})
    assert add(library, game())[0].status == "removed"
    admin.post("/manage/readmit")
    assert add(library, game())[0].status == "added"


def download(admin, what, **query):
    answer = admin.get("/league/download", params={"what": what, **SPRING, **query})
    assert "attachment" in answer.headers.get("content-disposition", ""), words_of(answer.text)
    is_zip = answer.content.startswith(b"PK")
    return zipfile.ZipFile(io.BytesIO(answer.content)) if is_zip else answer.text


def test_every_download(admin, library, tmp_path):
    play_week_1(library)
    assert "Ringo" in download(admin, "players")
    assert "Ringo" in download(admin, "player-stats")
    assert 'name = "Spring League"' in download(admin, "league")
    assert "library.sqlite" in download(admin, "backup").namelist()
    replays = download(admin, "replays", week="1")
    assert replays.read(replays.namelist()[0]) == game(OWLS, FOXES, (2, 1))
    first = next(library.iter_matches())
    assert admin.get(f"/matches/{first.id}/replay").content == game(OWLS, FOXES, (2, 1))

    assert "has no chain" in admin.get("/league/download?league=spring&what=bundle").text
    admin.post("/league/sign", params=SPRING)
    download(admin, "bundle").extractall(tmp_path / "bundle")
    assert len(list(tmp_path.glob("bundle/replays/*.replay"))) == 5
    verified = verify_chain(tmp_path / "bundle/league.chain", [tmp_path / "bundle/replays"])
    assert (verified.replays_matched, verified.problems) == (5, ())

    library.kept_replays.discard(first.sha256)
    assert "would lack something" in admin.get("/league/download?what=backup").text
    assert len(download(admin, "replays", anyway=True).namelist()) == 3 + 1


def test_a_link_is_shown_once_and_public_pages_are_switched(admin):
    made = admin.post("/league/links", params=SPRING).text
    secrets = re.findall(r'/captain#([\w-]+)"', made)
    assert len(set(secrets)) == 4
    later = admin.post("/league/links/revoke", params=SPRING, data={"team": "Owls"}).text
    assert (later.count("No link"), "/captain#" in later) == (1, False)
    assert "Turn off" in admin.post("/league/public", params=SPRING, data={"on": "yes"}).text
    assert "Turn on" in admin.post("/league/public", params=SPRING).text


@pytest.mark.parametrize(
    ("details", "owls"),
    [
        ("kind=adjust&team=Owls&points=-1.5", -1.5),
        ("kind=score&first=Owls&first_score=2&second=Foxes&second_score=1&week=Week 1", 3),
        ("kind=goals&match=game2.replay&first=Foxes&first_score=0&second=Owls&second_score=1", 3),
        ("kind=adjust&team=Owls&points=nan", None),
        ("kind=adjust&team=Nobody&points=1", None),
        ("kind=forfeit&winner=Owls&loser=Owls&week=1", None),
        ("kind=forfeit&winner=Owls&loser=Bears&date=soon", None),
        ("kind=suspend&player=Ada&from_week=3&to_week=1", None),
    ],
)
def test_a_ruling_is_typed_in_or_refused_in_plain_words(admin, library, queue, details, owls):
    answer = confirm(admin, admin.get(f"/league/rule?league=spring&{details}"))
    assert (answer.is_success, points(library)["Owls"]) == (owls is not None, owls or 0)
    assert ('role="alert"' in answer.text) == (owls is None)


def test_a_series_score_of_0_0_is_neither_offered_nor_taken(admin, library):
    add(library, game(FOXES, WOLVES), league="spring", week=2)
    queue = admin.get("/review", params=SPRING)
    form = follow(admin, queue, "Give its score")
    offered = re.findall(r"first_score=(\d+)&amp;second_score=(\d+)", queue.text)
    assert (queue.text.count("Give its score"), offered) == (3, [("1", "0")])
    teams = {"first": "Owls", "second": "Foxes", "week": "1"}
    refused = confirm(admin, form, first_score="0", second_score="0", kind="score", **teams)
    assert "cannot end 0-0. If neither team played, make it a double forfeit" in refused.text
    assert not stored_league(library, "spring").scores


def test_a_match_page_shows_the_time_in_the_leagues_zone(admin, library):
    add(library, *bears_against_wolves(), league="spring", week=1)
    settings = "/league/settings?league=spring"
    admin.post(settings, data=form_of(admin.get(settings)) | {"time_zone": "Asia/Tokyo"})
    public = next(iter(LeagueSite(library).matches.values()))
    path = f"/matches/{public.match_id}"
    served = admin.get(path).text, admin.get(f"{path}/report.html").text
    for page in (*served, public.render(library)[0].decode()):
        assert "9 Mar 2026, 05:01 JST" in page


def test_a_game_of_unknown_teams_is_told_by_its_players(admin, library):
    add(library, game(OWLS, ("Bo", "Wes")), league="spring", week=1)
    queue = admin.get("/review", params=SPRING)
    assert "No one team fits Bo, Wes, who played against Owls." in queue.text
    assert "The team of Bo, Wes" in follow(admin, queue, "Say which teams played").text


def test_remedies_for_each_of_a_players_games_are_folded_away(admin, library):
    for week, opponents in ((1, WOLVES), (2, OWLS)):
        games = (game(WITH_RINGER, opponents, minute=9000 * week + at) for at in (0, 10))
        add(library, *games, league="spring", week=week)
    page = admin.get("/review", params=SPRING).text
    item = next(part for part in page.split('<li class="item">') if "Register Ringo" in part)
    in_view, forfeits, voids, _ = item.split("<details>")
    assert [part.count('<a class="button') for part in (in_view, forfeits, voids)] == [4, 2, 4]
    assert "Void a game (4 to choose from)" in voids


def test_the_copies_page_words_what_is_only_in_a_header(admin, library):
    ours, theirs = owls_against_foxes()[1:]
    add(library, ours, without_frames(theirs), league="spring", week=1)
    match = review_queue(library)[0].occurrences[0].match_id
    words = words_of(admin.get("/review/copies", params=SPRING | {"match": match}).text)
    assert "start time" in words
    assert "started_at" not in words


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("A: is gone. See `backpost matches`. Ask.", "A: is gone. Ask."),
        ("It mixes a, b. Choose one with --league.", "It mixes a, b."),
        ("A: is odd. Save it again, or give --encoding cp1251.", "A: is odd. Save it again."),
        (
            "It is old. Run `backpost matches refresh`.",
            'It is old. Run "Read them again", under Downloads.',
        ),
        (
            "No team fits Al --key. No team fits Bo --pro.",
            "No team fits Al --key. No team fits Bo --pro.",
        ),
    ],
)
def test_a_page_advises_no_command_and_keeps_players_names(message, shown):
    assert without_commands(message) == shown


def test_a_missing_series_offers_each_forfeit_in_plain_view(admin, library):
    add(library, game(FOXES, WOLVES), league="spring", week=2)
    queue = admin.get("/review", params=SPRING).text
    assert "Award it to Owls" in queue
    assert "to the opponents" not in queue


def test_accepting_held_games_names_them(admin, library):
    add(library, without_frames(game()), league="spring", week=1)
    shown = follow(admin, admin.get("/review", params=SPRING), "Accept it as it is")
    assert "Week 1, Owls against Foxes, game 1" in words_of(shown.text)


def test_the_standings_offer_a_week_that_has_only_fixtures(admin, queue):
    assert '<option value="2">' in admin.get("/standings", params=SPRING).text


def test_the_stats_lead_back_to_the_league(admin, queue):
    stats = admin.get("/league/stats", params=SPRING)
    assert follow(admin, stats, "← <bdi>Spring League").url.path == "/league"


def test_a_named_week_is_not_called_a_week(admin, library):
    (outcome,) = add(library, game(), league="spring", week="final")
    assert "week final" not in words_of(admin.get(f"/matches/{outcome.match_id}").text)


def test_a_league_file_warns_of_the_decisions_that_it_cannot_hold(admin, library, queue):
    asked = SPRING | {"what": "league"}
    assert 'tag = "spring"' in admin.get("/league/download", params=asked).text
    library.choose("game3")
    merge_players(library, "Bea", "Ringo")
    assert "They bear on 2 games" in admin.get("/league/download", params=asked).text


def test_a_change_that_can_never_be_made_is_not_answered_as_an_outage(admin, queue):
    typed = {"player": "Ada", "main": "Al", "reason": "One person."}
    answer = admin.post("/review/merge", params=SPRING, data=typed)
    assert (answer.status_code, "they are two people" in answer.text) == (409, True)
