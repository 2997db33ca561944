"""Uploads that go wrong on the way, tried in this process. Nothing here listens or connects."""

import asyncio
import errno

from backpost.web.server import guard
from backpost.web.server.app import create_app
from tests.web.conftest import client_of

FILE = ("files", ("a.replay", b"x"))


def test_more_files_than_the_framework_takes_is_still_413(library):
    with client_of(library) as client:
        assert client.post("/api/v1/import", files=[FILE] * 1001).status_code == 413


def test_a_full_disk_while_spooling_is_503(library, monkeypatch):
    async def write(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("starlette.datastructures.UploadFile.write", write)
    with client_of(library) as client:
        answer = client.post("/api/v1/import", files=[FILE])
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")


def test_a_stalled_upload_times_out_and_frees_its_place(library, monkeypatch):
    monkeypatch.setattr(guard, "STALL_S", 0.01)
    app, sent = create_app(library), []
    headers = [(b"host", b"127.0.0.1"), (b"content-type", b"multipart/form-data; boundary=b")]
    scope = {"type": "http", "method": "POST", "path": "/api/v1/import", "query_string": b""}
    scope |= {"headers": headers, "client": ("127.0.0.1", 1)}

    async def send(message):
        sent.append(message)

    asyncio.run(app(scope, asyncio.Event().wait, send))
    assert (sent[0]["status"], app._under_way.total()) == (408, 0)
