import logging
from email.utils import formatdate

import pytest

from backpost.sources import ballchasing
from backpost.sources.ballchasing import Ballchasing, BallchasingError, UnavailableError, group_id
from backpost.sources.ballchasing_groups import download, folder_name, list_group
from tests.pull.stand_in import TOKEN, Answer, as_json

FILE = "/replays/r1/file"


@pytest.fixture
def api(site):
    with Ballchasing(TOKEN, site.url) as client:
        yield client


def ids(entries):
    return [entry.id for entry in entries]


def test_subgroups_and_pages_are_followed(site, api, tmp_path):
    site.page_size = 1
    found = list(list_group(api, "season-x1", tmp_path))
    assert ids(found) == ["r1", "r2", "r3", "r4", "r5"]
    assert found[-1].groups == ("Spring Season", "Week 2", "Owls | Foxes")
    assert found[-1].path == tmp_path / "Spring Season/Week 2/Owls _ Foxes/r5.replay"


def test_a_replay_or_group_that_is_listed_twice_counts_once(site, api, tmp_path):
    site.groups["final-x4"].replays += ["r1", "r5"]
    site.groups["final-x4"].subgroups += ["season-x1", "week-1-x2"]
    assert ids(list_group(api, "season-x1", tmp_path)) == ["r1", "r2", "r3", "r4", "r5"]


def test_a_subgroup_that_cannot_be_listed_is_reported_beside_the_rest(site, api, tmp_path):
    site.scripted["/replays"] = [as_json({"list": []}), Answer(403)]
    problem, replay = list_group(api, "season-x1", tmp_path)
    assert "group week-1-x2" in str(problem)
    assert replay.id == "r5"


@pytest.mark.parametrize(
    "answers",
    [
        [Answer(body=b"<html>")],
        [as_json([])],
        [as_json({"error": "?"})],
        [as_json({"list": [{"id": "../outside"}]})],
        [as_json({"list": [], "next": "/replays?after=same"})] * 2,
    ],
)
def test_a_strange_list_is_never_taken_for_an_empty_one(site, api, answers):
    site.scripted["/replays"] = answers
    with pytest.raises(UnavailableError, match="not what ballchasing's API sends"):
        list(api.replays("season-x1"))


def test_the_token_follows_no_link_to_another_server(site, api, elsewhere):
    site.page_size, site.links_url = 1, elsewhere.url
    assert ids(api.replays("week-1-x2")) == ["r2", "r3", "r4"]
    assert elsewhere.requests == []


def test_a_redirect_is_followed_without_the_token(site, api, elsewhere):
    site.scripted[FILE] = [Answer(302, headers={"Location": f"{elsewhere.url}/stored"})]
    elsewhere.scripted["/stored"] = [Answer(body=b"bytes")]
    assert api.download("r1") == b"bytes"
    assert elsewhere.requests == [("/api/stored", None)]


def test_plain_http_bypasses_a_proxy(site, elsewhere, monkeypatch):
    monkeypatch.setenv("http_proxy", elsewhere.url.removesuffix("/api"))
    monkeypatch.setenv("no_proxy", "")
    with Ballchasing(TOKEN, site.url) as api:
        api.sign_in()
    assert (len(site.requests), elsewhere.requests) == (1, [])


def test_unusable_proxy_settings(site, monkeypatch):
    monkeypatch.setenv("https_proxy", "nonsense://127.0.0.1")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(BallchasingError, match="Check HTTPS_PROXY"):
        Ballchasing(TOKEN, site.url.replace("http", "https"))


def test_the_token_is_in_no_log_or_error(site, caplog):
    caplog.set_level(logging.DEBUG)
    with Ballchasing("wrong-secret", site.url) as api, pytest.raises(BallchasingError) as refusal:
        api.sign_in()
    with pytest.raises(BallchasingError) as odd:
        Ballchasing("wrong-secret\nmore", site.url)
    assert "refused the token" in str(refusal.value)
    assert "HTTP Request" in caplog.text
    assert "secret" not in f"{refusal.value}{odd.value}{caplog.text}"


@pytest.mark.parametrize("pasted", [f" {TOKEN}\r\n", f'"{TOKEN}"', f"Bearer {TOKEN}"])
def test_a_token_as_people_paste_it(site, pasted):
    with Ballchasing(pasted, site.url + "/") as api:
        api.sign_in()
    assert site.requests == [("/api/", TOKEN)]


@pytest.mark.parametrize(
    "address", ["http://stand-in.invalid/api", "stand-in.invalid", "", "http://["]
)
def test_an_unencrypted_address_is_refused_before_any_request(address):
    with pytest.raises(BallchasingError, match="must start with https"):
        Ballchasing(TOKEN, address)


@pytest.mark.parametrize(
    ("tier", "gap_s", "download_s"),
    [("regular", 0.5, 1), ("gold", 0.5, 0.5), ("champion", 0.125, 0.5), ("new", 0.5, 1)],
)
def test_calls_are_paced_by_tier(site, api, clock, tier, gap_s, download_s):
    site.tier, site.page_size = tier, 1
    api.sign_in()
    list(api.replays("week-1-x2"))
    api.download("r1")
    api.download("r2")
    assert clock.pauses_s == [0.5, gap_s, gap_s, gap_s, download_s]


def test_retry_after_is_obeyed_as_seconds_and_as_a_date(site, api, clock, games):
    site.scripted[FILE] = [
        Answer(429, headers={"Retry-After": "90"}),
        Answer(429, headers={"Retry-After": formatdate(clock.now_s + 690, usegmt=True)}),
        Answer(503, headers={"Retry-After": "7"}),
    ]
    assert api.download("r1") == games["r1"]
    assert clock.pauses_s == [90, 600, 7]


def test_an_hourly_limit_without_retry_after_is_waited_out(site, api, clock, games):
    site.scripted[FILE] = [Answer(429, headers={"Retry-After": "soon"})] * 22
    assert api.download("r1") == games["r1"]
    assert clock.pauses_s[:4] == [1, 1, 2, 4]
    assert max(clock.pauses_s) == 300
    assert sum(clock.pauses_s) > 3600


def test_a_limit_that_never_lifts_ends_the_pull(site, api):
    site.scripted[FILE] = [Answer(429, headers={"Retry-After": "86400"})]
    with pytest.raises(BallchasingError, match="Pull again later"):
        api.download("r1")


def test_faults_and_dropped_connections_are_retried(site, api, games):
    cut_off = Answer(body=games["r1"][:99], headers={"Content-Length": len(games["r1"])})
    site.scripted[FILE] = [Answer(504), cut_off]
    assert api.download("r1") == games["r1"]


def test_only_whole_replays_are_saved(site, api, tmp_path, games, monkeypatch):
    monkeypatch.setattr(ballchasing, "MAX_REPLAY_BYTES", 2**20)
    site.files |= {"r1": b"<html>Sorry</html>" * 9, "r2": games["r2"][:-9], "r3": bytes(2**20 + 1)}
    del site.files["r4"]
    problems = [str(p) for _, p in download(api, list(list_group(api, "season-x1", tmp_path)))]
    causes = ["not a Rocket League replay", "cut off", "over the limit", "status 404", "None"]
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True))
    assert [path.name for path in tmp_path.rglob("*.*")] == ["r5.replay"]


def test_a_server_that_is_down_is_not_asked_for_every_replay(site, api, tmp_path):
    site.scripted = {f"/replays/{id}/file": [Answer(502)] * 4 for id in site.files}
    with pytest.raises(BallchasingError, match="Stopped after 3"):
        list(download(api, list(list_group(api, "season-x1", tmp_path))))
    assert set(site.downloads) == {"r1", "r2", "r3"}


def test_group_ids_from_links():
    for text in ("week-1-x2", " ballchasing.com/group/week-1-x2/players-stats?a=1#core "):
        assert group_id(text) == "week-1-x2"
    for text in ("", "Week 1", "..", "ballchasing.com/replay/abc"):
        with pytest.raises(BallchasingError, match="not a ballchasing group"):
            group_id(text)


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("../up", "_up"),
        ("..", "_"),
        ("C:\\x", "C__x"),
        ("NUL.txt", "_NUL.txt"),
        ("Équipe\x1b[2J. ", "Équipe__2J"),
        ("w" * 300, "w" * 32),
    ],
)
def test_group_names_become_one_safe_folder(name, folder):
    assert folder_name(name) == folder
