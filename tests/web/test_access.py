"""Every route, tried as each kind of caller. Nothing here listens or connects."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from backpost.library import Library
from backpost.library.submissions import links
from backpost.library.submissions.answers import team_fixtures
from backpost.web.server import guard
from backpost.web.server.access import Access, Who
from backpost.web.server.app import create_app
from backpost.web.server.routing import ROUTERS
from tests.library.captaining import send, set_up
from tests.library.forging import edited
from tests.library.making import game
from tests.web.conftest import client_of

TOKEN = "a-token-for-these-tests"
LEAGUE = "/api/v1/leagues/{tag}"
# All that is open to others. It is written out, so that opening a route takes a change here too.
OPEN = {
    Who.ANYONE: {"GET /login", "POST /login", "GET /start", "GET /captain"},
    Who.CAPTAIN: {"GET /captain/fixtures", "POST /captain/submissions"}
    | {f"{method} {LEAGUE}/submissions" for method in ("GET", "POST")},
    Who.PUBLIC: {"GET /public/{tag}", "GET /public/{tag}/{name:path}"}
    | {f"GET {LEAGUE}/{name}" for name in ("table", "fixtures", "series", "stats")},
}


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def names_of(routes):
    found = iter_route_contexts(routes)
    return [f"{method} {route.path}" for route in found for method in route.methods or ["MOUNT"]]


DECLARED = {name: who for who, router in ROUTERS for name in names_of(router.routes)}


@pytest.fixture
def shared(library):
    """The secrets of two teams in one league, and of a team in another."""
    set_up(library)
    set_up(library, tag="cup")
    teams = ("spring", "Owls"), ("spring", "Bears"), ("cup", "Owls")
    return [links.make_link(library, *team) for team in teams]


def test_every_route_is_declared_once(library):
    served = names_of(create_app(library).app.routes)
    framework = ["GET /api/v1/openapi.json", "HEAD /api/v1/openapi.json", "MOUNT /static"]
    assert sorted(served) == sorted([*DECLARED, *framework])
    for who, names in OPEN.items():
        assert {name for name in DECLARED if DECLARED[name] is who} == names


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("token", [TOKEN, None])
def test_each_route_serves_just_those_it_is_declared_for(library, shared, token, public):
    links.set_public(library, "spring", public)
    access, revision = Access(token=token), library.revision
    secrets = dict(zip(("captain", "other captain", "other league"), shared, strict=True))
    callers = {name: bearer(secret) for name, secret in secrets.items()}
    callers |= {"stranger": {}, "guesser": bearer("x" * 32), "admin": bearer(token or access.key)}
    with client_of(library, access) as client:
        client.follow_redirects = False
        for name, who in {**DECLARED, "GET /api/v1/openapi.json": Who.ADMIN}.items():
            method, template = name.split()
            path = re.sub(r"\{.*?\}", "index.html", template.replace("{tag}", "spring"))
            allowed = {"admin"}
            if who is Who.ANYONE or (who is Who.PUBLIC and public):
                allowed = set(callers)
            elif who is Who.CAPTAIN:
                allowed |= {"captain", "other captain"} if "{tag}" in name else set(secrets)
            for caller, headers in callers.items():
                if caller == "admin" and (public or not token):
                    continue  # An admin's pages are slow, and no different in these cases.
                status = client.request(method, path, headers=headers).status_code
                refusals = (401, 403, 404) if who is Who.PUBLIC else (401, 403)
                is_served = status not in refusals or name == "POST /login"
                assert (is_served, status < 500) == (caller in allowed, True), (name, caller)
            foreign = callers["admin"] | {"Origin": "https://other.example"}
            assert client.request(method, path, headers=foreign).status_code == 403, name
    assert library.revision == revision


def test_a_captain_can_neither_see_nor_act_for_another_team(library, shared):
    send(library, "Owls", (2, 0))
    sent = {"fixture": team_fixtures(library, "spring", "Owls")[0].id, "won": 0, "lost": 2}
    url = "/api/v1/leagues/spring/submissions"
    with client_of(library, Access(token=TOKEN)) as client:
        client.headers.update(bearer(shared[1]))
        assert client.get(url).json()["submissions"] == []
        assert client.get(url, params={"team": "Owls"}).status_code == 403
        assert client.post(url, data=sent | {"team": "Owls"}).status_code == 403
        assert client.post(url, data=sent).status_code == 422
        assert client.post("/captain/submissions", data=sent).status_code == 422
        links.make_link(library, "spring", "Bears")
        assert client.get(url).status_code == 401
        assert len(client.get(url, headers=bearer(TOKEN)).json()["submissions"]) == 1


@pytest.mark.parametrize("header", ["Forwarded", "Via", "X-Forwarded-For", "X-Real-IP"])
def test_a_proxys_request_is_never_an_admins_without_a_token(client, header):
    assert client.get("/api/v1/matches", headers={header: "127.0.0.1"}).status_code == 403


def test_once_shared_a_request_that_only_seems_local_is_no_admins(library):
    set_up(library)
    with client_of(library, signed_in=False) as admin:
        forwarded = TestClient(admin.app, "http://127.0.0.1", client=("127.0.0.1", 2))
        assert forwarded.get("/api/v1/leagues").status_code == 200
        made = admin.post("/api/v1/leagues/spring/links", json={"team": "Owls"}).json()
        assert forwarded.get("/api/v1/leagues").status_code == 403
        outside = bearer(made["secret"]) | {"Host": "league.example", "Via": "1.1 proxy"}
        assert admin.get("/captain/fixtures", headers=outside).status_code == 200
        assert admin.delete("/api/v1/leagues/spring/links?team=Owls").status_code == 200
        assert forwarded.get("/api/v1/leagues").status_code == 403


def test_a_teams_uploads_are_limited_apart_from_an_admins(library, shared, monkeypatch):
    files = {"files": ("a.replay", bytes(2**20 + 2**17))}
    with client_of(library, Access(token=TOKEN)) as client:

        def status(secret):
            url = "/api/v1/leagues/spring/submissions"
            return client.post(url, files=files, headers=bearer(secret)).status_code

        monkeypatch.setattr(guard, "MOST_MB", 1)
        assert (status(shared[0]), status(TOKEN)) == (413, 422)
        assert client.post("/login", files=files).status_code == 413
        monkeypatch.setattr(guard, "MOST_MB", 2)
        monkeypatch.setattr(guard, "MOST_OPEN_FOR_A_TEAM", 0)
        assert (status(shared[0]), status(TOKEN)) == (429, 422)


def test_no_public_page_or_answer_holds_fair_play_evidence(library, shared):
    send(library, "Foxes", (2, 0), edited(game(), Team1Score=9), game(minute=7))
    links.set_public(library, "spring", True)
    evidence = re.compile(r"edited|audit|alarm\b|fair play|\bbot\b", re.IGNORECASE)
    with client_of(library, Access(token=TOKEN)) as client:
        api = "/api/v1/leagues/spring"
        assert evidence.search(client.get(f"{api}/series", headers=bearer(TOKEN)).text)
        waiting = {f"{api}/{name}" for name in ("table", "fixtures", "series", "stats")}
        waiting, seen = waiting | {"/public/spring/index.html"}, set()
        while waiting:
            seen.add(path := waiting.pop())
            text = client.get(path).raise_for_status().text
            words = re.sub(r"<(script|style)\b.*?</\1>", "", text, flags=re.DOTALL)
            assert not evidence.search(words), path
            found = re.findall(r'<a [^>]*href="([^"#]+)', words)
            waiting |= {client.base_url.join(path).join(href).path for href in found} - seen
        (held,) = (match for match in library.iter_matches() if match.alarmed)
        assert sum("/matches/" in path for path in seen) == 1
        assert client.get(f"/public/spring/matches/{held.id}.html").status_code == 404
        assert client.get("/public/cup/").status_code == 404


def test_the_library_holds_no_links_secret(library, shared):
    library.close()
    stored = b"".join(path.read_bytes() for path in library.path.parent.glob("library.sqlite*"))
    assert not any(secret.encode() in stored for secret in shared)
    with Library(library.path) as reopened:
        assert all(links.captain_with(reopened, secret) for secret in shared)
