"""The guard, tried in this process. Nothing here listens or connects."""

import asyncio
import os
import socket

import pytest
from fastapi.testclient import TestClient

from backpost.disk import config_folder
from backpost.errors import BackpostError
from backpost.signing import generate_key
from backpost.web.server import guard, imports
from backpost.web.server.access import Access
from backpost.web.server.app import create_app
from backpost.workers.pool import WorkerPool
from tests.web.conftest import client_of

TOKEN = "a-token-for-these-tests"


@pytest.mark.parametrize("host", ["127.0.0.1:8765", "localhost:9", "LOCALHOST", "[::1]:8765"])
def test_this_machines_names_are_served(client, host):
    assert client.get("/api/v1/players", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "localhost@other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "cors"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    for method, path in (("GET", "/"), ("GET", "/api/v1/players"), ("POST", "/api/v1/import")):
        assert client.request(method, path, headers=headers).status_code in (400, 403)


def test_another_site_may_link_to_a_page_but_not_post_to_it(client):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert client.get("/verify", headers=headers).status_code == 200
    assert client.post("/verify", headers=headers).status_code == 403


def test_another_machine_is_refused_whatever_name_it_asks_for(season):
    stranger = TestClient(create_app(season), "http://127.0.0.1", client=("192.0.2.7", 1))
    assert stranger.get("/").status_code == 403


@pytest.mark.parametrize(
    "options",
    [["--host", host] for host in ("0.0.0.0", "", "::", "192.0.2.7", "league.example")]
    + [["--token", "short"], ["--token", "twenty letters, spaced"]],
)
def test_any_other_address_needs_a_good_token_before_anything_listens(run, monkeypatch, options):
    monkeypatch.delenv("BACKPOST_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    result = run("serve", "--no-browser", *options)
    assert (result.exit_code, "BACKPOST_TOKEN" in result.stderr) == (2, True)


def test_a_port_in_use_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "--no-browser", "--host", "127.0.0.1", "--port", port)
    assert (result.exit_code, "Choose another --port" in result.stderr) == (1, True)


def test_a_token_guards_every_route_by_header_or_by_signing_in(season):
    with client_of(season, Access(token=TOKEN)) as client:
        for path in ("/", "/review", "/api/v1/matches", "/api/v1/openapi.json", "/sample"):
            for shown in ("", "Bearer wrong", f"Basic {TOKEN}"):
                assert client.get(path, headers={"Authorization": shown}).status_code == 401
        assert client.get("/static/../api/v1/matches").status_code == 401
        assert client.get("/static/%2e%2e/api/v1/matches").status_code == 404
        headers = {"Authorization": f"Bearer {TOKEN}", "Host": "league.example"}
        assert client.get("/api/v1/matches", headers=headers).status_code == 200

        assert client.post("/login", data={"token": "wr\u00f6ng"}).status_code == 401
        signed_in = client.post("/login", data={"token": TOKEN}, follow_redirects=False)
        cookie = signed_in.headers["set-cookie"]
        assert ("HttpOnly" in cookie, "SameSite" in cookie, TOKEN in cookie) == (True, True, False)
        assert client.get("/").status_code == 200
        assert client.get("/", headers={"Origin": "http://other.example"}).status_code == 403


def test_every_answer_carries_the_policy(client):
    for path in ("/", "/missing", "/static/app.js", "/api/v1/matches"):
        headers = client.get(path).headers
        assert "default-src 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


def test_uploads_are_limited_in_size_and_number(library, monkeypatch):
    large = ("files", ("a.replay", bytes(2**20 + 1)))
    with client_of(library, Access(upload_mb=1)) as client:

        def status(files):
            return client.post("/api/v1/import", files=files).status_code

        assert status([large]) == 413
        request = client.build_request("POST", "/api/v1/import", files=[large])
        unannounced = client.post(
            "/api/v1/import",
            content=iter([request.read()]),
            headers={"Content-Type": request.headers["Content-Type"]},
        )
        assert (unannounced.status_code, unannounced.json()["code"]) == (413, "too_large")
        small = ("files", ("a.replay", b"x"))
        assert status([small] * (imports.MOST_FILES + 1)) == 413
        assert client.post("/login", data={"token": "x" * 100_000}).status_code == 413
        for module, limit in ((guard, "MOST_OPEN_UPLOADS"), (imports, "_MOST_WAITING")):
            with monkeypatch.context() as patch:
                patch.setattr(module, limit, 0)
                assert status([small]) == 429
    assert library.failures() == ()


def test_no_route_reads_or_writes_a_path_that_the_client_names(library, tmp_path):
    generate_key("Admin")
    key = next(
        p for p in config_folder().rglob("*") if p.is_file() and b"PRIVATE" in p.read_bytes()
    )
    with client_of(library) as client:
        answers = [
            client.get(f"{route}{name}")
            for route in ("/static/", "/matches/", "/api/v1/matches/", "/player?id=")
            for name in (key, "..%2f" * 12 + str(key).lstrip("/"), "..%2frendering.py")
        ]
        assert {answer.status_code for answer in answers} == {404}
        assert client.get("/api/v1/standings", params={"league": key}).json()["table"] == []
        assert client.post("/api/v1/analyze", data={"file": str(key)}).status_code == 422
        # An upload with no content must not be taken for the path that its name spells.
        empty = client.post("/api/v1/analyze", files={"file": (str(key), b"")}).json()
        assert "empty" in empty["error"].lower()
        planted = tmp_path / "planted.replay"
        client.post("/api/v1/import", files={"files": (str(planted), b"x")})
    assert not planted.exists()


def test_a_dead_worker_costs_only_its_own_request():
    async def scenario():
        pool = WorkerPool(1)
        with pytest.raises(BackpostError, match="worker process died"):
            await pool.run(os._exit, 1)
        assert await pool.run(abs, -3) == 3
        pool.close()

    asyncio.run(scenario())
