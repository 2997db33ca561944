import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pytest

from backpost.library import Fixture, LeagueTeam, Library, create_league, set_fixtures, set_teams
from backpost.library.submissions.answers import team_fixtures
from backpost.signing import generate_key, sign_bytes
from tests.web.conftest import client_of, serving
from tests.web.making import HOSTILE, SEASON, TEAMS, two_goals
from tools.writer import quick_game


@pytest.mark.parametrize("command", ["analyze", "audit", "verify"])
def test_a_file_gets_the_command_lines_json(client, run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    data = two_goals()
    (tmp_path / "a.replay").write_bytes(data)
    answer = client.post(f"/api/v1/{command}", files={"file": ("a.replay", data)})
    assert answer.json() == json.loads(run(command, "a.replay", "--json").stdout)


def test_the_library_gets_the_command_lines_json(client, season, run, monkeypatch):
    monkeypatch.setenv("BACKPOST_LIBRARY", str(season.path))

    def same(path, *command):
        printed = json.loads(run(*command, "--json").stdout)
        answer = client.get(f"/api/v1/{path}").json()
        return {key: answer[key] for key in printed} == printed

    assert same("standings", "standings")
    assert same("players/Ada?limit=20", "player", "Ada", "--limit", "20")
    assert same("ratings", "ratings", "rank")
    sides = ["--blue", "Ada,Cy", "--orange", "Hares"]
    assert same("predict?blue=Ada,Cy&orange=Hares", "ratings", "predict", *sides)


@pytest.mark.parametrize(
    ("route", "path"),
    [
        ("matches/{match}", "matches/game0"),
        ("players/{who}", "players/Ada"),
        ("predict", "predict?blue=Owls&orange=Hares"),
    ],
)
def test_real_answers_fit_the_openapi_description(client, route, path):
    import schemathesis

    description = schemathesis.openapi.from_dict(client.get("/api/v1/openapi.json").json())
    answer = httpx.Response(
        200,
        json=client.get(f"/api/v1/{path}").raise_for_status().json(),
        request=httpx.Request("GET", "http://127.0.0.1/"),
    )
    answer.elapsed = timedelta()
    assert description[f"/api/v1/{route}"]["GET"].is_valid_response(answer)


def test_lists_are_paged_and_filtered(client):
    pages = [client.get(f"/api/v1/matches?limit=3&offset={n}").json() for n in (0, 3)]
    assert [(len(page["matches"]), page["total"]) for page in pages] == [(3, 5), (2, 5)]
    ids = [match["id"] for page in pages for match in page["matches"]]
    assert len(set(ids)) == len(SEASON)
    assert client.get(f"/api/v1/matches/{ids[0]}").json()["match"]["winner"] == "orange"
    assert client.get("/api/v1/matches?week=2&player=Ada").json()["total"] == 1
    for path in ("players", "ratings"):
        page = client.get(f"/api/v1/{path}?limit=3&offset=6").json()
        assert (len(page["players"]), page["total"]) == (2, 8)
    assert client.get(f"/api/v1/players/{HOSTILE}").json()["player"]["name"] == HOSTILE


@pytest.mark.parametrize(
    ("method", "path", "status", "code", "words"),
    [
        ("GET", "nothing", 404, "not_found", "nothing at this address"),
        ("GET", "matches/mzzzzzzzz", 404, "not_found", "no match goes by that"),
        ("GET", "players/a", 409, "conflict", "Name one by their id"),
        ("GET", "matches?limit=0", 422, "invalid", "limit"),
        ("GET", "ratings?ladder=9v9", 404, "not_found", "2v2 Soccar"),
        ("GET", "predict?blue=Ada,Bo&orange=Ada,Cy", 422, "invalid", "listed twice"),
        ("GET", "analyze", 405, "method_not_allowed", "method"),
        ("POST", "analyze", 422, "invalid", "bad.replay"),
    ],
)
def test_every_error_has_one_shape(client, method, path, status, code, words):
    files = {"file": ("bad.replay", b"not a replay")} if method == "POST" else None
    answer = client.request(method, f"/api/v1/{path}", files=files)
    assert (answer.status_code, answer.json().keys()) == (status, {"error", "code"})
    assert answer.json()["code"] == code
    assert words in answer.json()["error"]


def test_a_zip_and_a_sidecar_import_and_signatures_verify(library):
    generate_key("Admin")
    first, second = (quick_game(score=(n, 0)).to_bytes() for n in (1, 2))
    sidecar, archive = sign_bytes(first), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("week/second.replay", second)
    uploads = (
        ("First.replay.sig", sidecar),
        ("First.replay", first),
        ("w.zip", archive.getvalue()),
    )
    with client_of(library) as client:
        job = client.post(
            "/api/v1/import", files=[("files", one) for one in uploads], data={"league": "Cup"}
        ).json()
        assert [(one["file"], one["status"]) for one in job["results"]] == [
            ("First.replay", "added"),
            ("w.zip/week/second.replay", "added"),
        ]
        assert client.get(f"/api/v1/imports/{job['id']}").json() == job
        assert client.get("/api/v1/matches?league=cup").json()["total"] == 2
        for data, status, words in (
            (first, "trusted", "you trust"),
            (second, "modified", "Changed"),
        ):
            files = {"file": ("a.replay", data), "sidecar": ("a.sig", sidecar)}
            assert client.post("/api/v1/verify", files=files).json()["status"] == status
            assert words in client.post("/verify", files=files).text.partition("<form")[0]


def test_twenty_uploads_at_once_land_once_each_while_pages_answer(library):
    games = [quick_game(score=(1, 0), start=1_773_000_000 + 600 * n).to_bytes() for n in range(16)]
    games += games[:4]
    with serving(library.path) as url, httpx.Client(base_url=url, timeout=120) as http:

        def upload(data):
            return http.post("/api/v1/import", files={"files": ("same name.replay", data)}).json()

        counts = set()
        with ThreadPoolExecutor(len(games)) as pool:
            sent = [pool.submit(upload, data) for data in games]
            while not all(one.done() for one in sent):
                assert http.get("/").status_code == 200
                counts.add(http.get("/api/v1/matches?limit=1").json()["total"])
    statuses = [result["status"] for one in sent for result in one.result()["results"]]
    assert sorted(statuses) == ["added"] * 16 + ["known"] * 4
    assert [match.copies for match in library.iter_matches()] == [1] * 16
    assert counts & set(range(1, 16)), "no page was answered while the uploads were going in"


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(season, tmp_path):
    season.close()
    shutil.copytree(season.path.parent, tmp_path / "copy")
    with Library(tmp_path / "copy") as library:
        create_league(library, "spring")
        set_teams(library, "spring", [LeagueTeam(name) for name in TEAMS])
        set_fixtures(library, "spring", [Fixture(str(week), a, b) for week, a, b, _ in SEASON])
        fixture = team_fixtures(library, "spring", "Owls")[0].id
    # Random names would find no league, and so would try nothing but the answer to that.
    (tmp_path / "schemathesis.toml").write_text(
        '[parameters]\n"path.tag" = "spring"\n'
        '[[operations]]\ninclude-name = "POST /api/v1/leagues/{tag}/submissions"\n'
        f'parameters = {{ "body.team" = "Owls", "body.fixture" = "{fixture}" }}\n'
    )
    token = "a-token-for-this-test"
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    options = ["--checks", checks, "--max-examples", "12", "--generation-deterministic"]
    options += ["--phases", "fuzzing", "--suppress-health-check", "all"]
    options += ["--header", f"Authorization: Bearer {token}"]
    with serving(tmp_path / "copy", "--token", token) as url:
        address = f"{url}/api/v1/openapi.json"
        headers = {"Authorization": f"Bearer {token}"}
        paths = httpx.get(address, headers=headers, timeout=120).json()["paths"]
        result = subprocess.run(
            [sys.executable, "-m", "schemathesis.cli", "run", address, *options],
            capture_output=True,
            cwd=tmp_path,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"Tested: {sum(map(len, paths.values()))}" in result.stdout
