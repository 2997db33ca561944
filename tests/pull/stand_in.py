"""A stand-in for ballchasing's API on 127.0.0.1, built from its documentation."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "made-up-token-0123456789"


@dataclass
class Group:
    name: str
    replays: list = field(default_factory=list)
    subgroups: list = field(default_factory=list)


@dataclass
class Answer:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)


class StandIn:
    def __init__(self):
        self.groups = {}
        self.files = {}
        self.tier = "regular"
        self.page_size = 200
        self.scripted = {}  # path -> answers to give before the proper one
        self.requests = []  # (path and query, Authorization header)
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                answer = stand_in.answer(self.path, self.headers["Authorization"])
                self.send_response(answer.status)
                for name, value in ({"Content-Length": len(answer.body)} | answer.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(answer.body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = self.links_url = f"http://127.0.0.1:{self.server.server_port}/api"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    @property
    def downloads(self):
        return [path.split("/")[-2] for path, _ in self.requests if path.endswith("/file")]

    def answer(self, target, token):
        self.requests.append((target, token))
        url = urlsplit(target)
        path, query = url.path.removeprefix("/api"), dict(parse_qsl(url.query))
        if self.scripted.get(path):
            return self.scripted[path].pop(0)
        if token != TOKEN:
            return as_json({"error": f"invalid API key {token}"}, 401)
        group = self.groups.get(query.get("group"))
        match path.strip("/").split("/"):
            case [""]:
                return as_json({"chaser": True, "type": self.tier})
            case ["groups", id] if id in self.groups:
                return as_json({"id": id, "name": self.groups[id].name})
            case ["groups"] if group:
                items = [{"id": id, "name": self.groups[id].name} for id in group.subgroups]
                return self.page(path, query, items)
            case ["replays"] if group:
                items = [{"id": id, "replay_title": f"Game {id}"} for id in group.replays]
                return self.page(path, query, items)
            case ["replays", id, "file"] if id in self.files:
                return Answer(body=self.files[id])
        return as_json({"error": "not found"}, 404)

    def page(self, path, query, items):
        start = int(query.get("after", "at=0").removeprefix("at="))
        end = start + min(int(query.get("count", 150)), self.page_size)
        page = {"list": items[start:end]}
        if end < len(items):
            page["next"] = f"{self.links_url}{path}?{urlencode(query | {'after': f'at={end}'})}"
        return as_json(page)


def as_json(value, status=200):
    return Answer(status, json.dumps(value).encode(), {"Content-Type": "application/json"})
