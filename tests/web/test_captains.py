"""Captains and bots against the real server, on 127.0.0.1."""

import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import httpx

from backpost import library as api
from backpost.library.submissions import links
from backpost.library.submissions.records import list_submissions
from tests.library.captaining import ROSTERS, owls_win, send, set_up
from tests.library.making import game
from tests.web.conftest import client_of, serving

TOKEN = "a-token-for-these-tests"
API_DOC = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def documented_client():
    names = {}
    exec(
        re.search(r"```python\n(import httpx\n\n\ndef submit.*?)```", API_DOC, re.DOTALL)[1], names
    )
    return names["submit"]


def named(replays):
    return [(f"{number}.replay", data) for number, data in enumerate(replays, 1)]


def test_the_documented_bot_submits_a_series_and_relays_the_answer(library):
    set_up(library)
    secret, submit = links.make_link(library, "spring", "Owls"), documented_client()
    with serving(library.path, "--token", TOKEN) as url:
        reply = submit(url, "spring", secret, 1, 2, 1, named(owls_win()[:2]))
        assert f"```text\n{reply}\n```" in API_DOC
        assert submit(url, "spring", secret, 1, 2, 1, named(owls_win()[2:])).endswith("2-1 win.")
        assert "not the goals" in submit(url, "spring", secret, 1, 7, 1, [])
        assert "does not work" in submit(url, "spring", "stale", 1, 2, 1, [])


def test_sixteen_captains_at_once_land_exactly_once_while_pages_answer(library):
    teams = {f"Team {n}": (f"A{n}", f"B{n}") for n in range(16)}
    pairs = list(zip(list(teams)[::2], list(teams)[1::2], strict=True))
    rows = "".join(f"\n{team},{player}" for team in teams for player in teams[team])
    api.create_league(library, "spring", {"best_of": 3})
    api.set_teams(library, "spring", api.read_roster_sheet(f"team,player{rows}".encode()).teams)
    api.set_fixtures(library, "spring", [api.Fixture("1", *pair) for pair in pairs])
    links.set_public(library, "spring", True)
    sent = []
    for home, away in pairs:
        replays = named(game(teams[home], teams[away], minute=minute) for minute in (0, 7))
        for team, score in ((home, (2, 0)), (away, (0, 2))):
            sent.append(("spring", links.make_link(library, "spring", team), 1, *score, replays))
    submit, counts = documented_client(), set()
    with serving(library.path, "--token", TOKEN) as url, ThreadPoolExecutor(16) as threads:
        replies = [threads.submit(submit, url, *arguments) for arguments in sent]
        with httpx.Client(base_url=url, timeout=60) as reader:
            while not all(reply.done() for reply in replies):
                reader.get("/public/spring/").raise_for_status()
                series = reader.get("/api/v1/leagues/spring/series").json()["series"]
                counts.add(len(series))
                wait(replies, timeout=0.2)
    assert [reply.result()[-9:] for reply in replies] == [" 2-0 win.", "0-2 loss."] * 8
    assert [match.copies for match in library.iter_matches()] == [1] * 16
    assert sorted(each.team for each in list_submissions(library, "spring")) == sorted(teams)
    assert api.review_queue(library) == ()
    assert counts & set(range(1, 8)), "no page was answered while the series were going in"


def test_a_captains_page_works_and_its_secret_is_in_no_address_referer_or_log(
    library, page, tmp_path, monkeypatch
):
    set_up(library)
    secret, requests = links.make_link(library, "spring", "Owls"), []
    page.on("request", lambda request: requests.append(request))
    monkeypatch.setenv("BACKPOST_DEBUG", "1")
    log = tmp_path / "log"
    with log.open("w") as stderr, serving(library.path, "--token", TOKEN, stderr=stderr) as url:
        page.goto(links.link_address(url, secret))
        files = [{"name": n, "mimeType": "", "buffer": data} for n, data in named(owls_win())]
        page.fill("[name=won]", "2")
        page.fill("[name=lost]", "1")
        for some, words in ((files[:2], "Game 3 is missing"), (files[2:], "a 2-1 win")):
            page.set_input_files("[type=file]", some)
            page.click("button.main")
            page.wait_for_selector(f"#answer:has-text('{words}')")
        httpx.post(f"{url}/login", data={"token": TOKEN})
        seen = [(request.url, request.all_headers().get("referer")) for request in requests]
    assert any(referer for _, referer in seen)
    assert "Import of 3.replay" in log.read_text()
    assert not re.search(f"{secret}|{TOKEN}", f"{seen}{log.read_text()}")


def test_the_browser_that_serve_opens_is_an_admin_of_a_shared_library(
    library, page, tmp_path, monkeypatch
):
    set_up(library)
    links.set_public(library, "spring", True)
    opened, program = tmp_path / "opened", "import sys; open(sys.argv[1], 'w').write(sys.argv[2])"
    monkeypatch.setenv("BROWSER", shlex.join([sys.executable, "-c", program, str(opened)]) + " %s")
    with serving(library.path, opens_browser=True) as url:
        assert httpx.get(url, timeout=60).status_code == 403
        for _ in range(300):
            if opened.exists() and opened.read_text():
                break
            page.wait_for_timeout(100)
        page.goto(opened.read_text(), wait_until="commit")
        page.wait_for_selector("h1:has-text('Matches')")
        assert page.url == f"{url}/"


def test_a_league_is_set_up_and_ruled_on_through_the_api(library):
    url = "/api/v1/leagues/spring"
    with client_of(library) as client:
        client.post("/api/v1/leagues", json={"tag": "Spring"})
        assert (
            client.patch(url, json={"settings": {"best_of": 3}}).json()["settings"]["best_of"] == 3
        )
        client.put(f"{url}/teams", files={"file": ("r.csv", ROSTERS)})
        schedule = {"file": ("s.csv", b"week,home,away\n1,Owls,Foxes")}
        client.put(f"{url}/fixtures", files=schedule, data={"preview": True})
        assert client.get(f"{url}/fixtures").json()["fixtures"] == []
        client.put(f"{url}/fixtures", files=schedule)
        assert len(client.get(f"{url}/teams").json()["teams"]) == 4
        send(library, "Foxes", (2, 1), *owls_win())
        assert client.get(f"{url}/stats").json()["games"] == 3
        queue = client.get(f"{url}/review").json()
        (item,) = queue["items"]
        (draft,) = (r["ruling"] for r in item["remedies"] if r["label"] == "Award it to Foxes")
        ruling = {"kind": "forfeits", "ruling": draft | {"reason": "Agreed."}, "by": "Kim"}
        ruling["revision"] = queue["revision"]
        mistyped = ruling | {"ruling": ruling["ruling"] | {"wek": 2}}
        assert client.post(f"{url}/rulings", json=mistyped).status_code == 422
        assert [client.post(f"{url}/rulings", json=ruling).status_code for _ in "12"] == [200, 409]
        assert client.get(f"{url}/table").json()["table"][0]["team"] == "Foxes"
        client.post(f"{url}/rulings/1/undo", json={"reason": "It was not."})
        assert client.get(f"{url}/rulings").json()["rulings"][0]["ruling"]["undone"]
        assert client.get(f"{url}/series").json()["series"][0]["winner"] == "Owls"
        for verb, dismissed in (("dismiss", True), ("reopen", False)):
            answer = client.post(f"{url}/review/{item['id']}/{verb}", json={"note": "A slip."})
            assert answer.json()["dismissed"] is dismissed
