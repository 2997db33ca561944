"""The admin's forms, found on the pages and sent with odd values. Nothing listens on a port."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from fastapi.testclient import TestClient

from backpost.library import Library
from backpost.web.server.access import Access
from backpost.web.server.app import create_app
from tools.fuzz.choices import EDIT_COUNTS, INTEGERS, REALS, TEXTS, Choices
from tools.fuzz.edits import edited_bytes
from tools.fuzz.season import ROSTERS, SCHEDULE, TAG, check_stored, season_bytes

_ADMIN_PAGES = ("/league", "/review", "/manage")
# These take no typed value, or make a file in a worker process.
_LEFT_OUT = ("/league/sign", "/league/refresh", "/league/download", "/league/public")
_MARKUP = '"><i typed>'
_ODD_VALUES = (
    *[_MARKUP] * 3,
    *map(str, (*INTEGERS, *REALS, 999_999, "9" * 50, "9" * 5000, "Wait... " * 99)),
    *(text for text in TEXTS if text != "\ud800"),  # which no browser can send
    *("0001-01-01", "9999-12-31", "2026-02-30", "Owls", "Bears", "Week 3", "final", "Fay", "a,b"),
)
_FILE_NAMES = ("sheet.csv", "sheet.xlsx", "../up.csv", _MARKUP)
_USUAL_VALUES = {"number": "1", "date": "2026-03-15"}


@dataclass
class _Form:
    method: str
    address: str
    fields: dict[str, list[str]] = field(default_factory=dict)  # each one's sensible values
    file_field: str | None = None


class _Page(HTMLParser):
    """The links and the forms of one page."""

    def __init__(self, address: str, text: str) -> None:
        super().__init__()
        self.address, self._select = address, ""
        self.links: list[str] = []
        self.forms: list[_Form] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        name, value = given.get("name"), given.get("value")
        if tag == "a":
            self.links.append(urljoin(self.address, given.get("href", "")))
        elif tag == "form":
            address = urljoin(self.address, given.get("action", ""))
            self.forms.append(_Form(given.get("method", "get").upper(), address))
        elif tag == "select":
            self._select = name or ""
        elif given.get("type") == "file":
            self.forms[-1].file_field = name
        elif self.forms and (name or tag == "option"):
            if not value and "required" in given:
                value = _USUAL_VALUES.get(given.get("type", ""), "1")
            self.forms[-1].fields.setdefault(name or self._select, []).append(value or "")


def _is_wanted(address: str) -> bool:
    return address.startswith(_ADMIN_PAGES) and not address.startswith(_LEFT_OUT)


@cache
def _server(folder: Path) -> tuple[Library, TestClient, list[_Form]]:
    """Return a library, its app as a signed-in admin sees it, and one form of each kind."""
    for name in ("served.sqlite", "untouched.sqlite"):
        (folder / name).write_bytes(season_bytes())
    library = Library(folder / "served.sqlite")
    access = Access()
    client = TestClient(create_app(library, access), "http://127.0.0.1", client=("127.0.0.1", 1))
    client.post("/login", data={"token": access.key}, follow_redirects=False)
    forms, seen, waiting = {}, set(), [f"/league?league={TAG}", "/manage"]
    for address in waiting:
        parts = urlsplit(address)
        query = parse_qs(parts.query)
        kind = parts.path, *query, *query.get("kind", ())
        if kind in seen or not _is_wanted(address):
            continue
        seen.add(kind)
        page = _Page(address, client.get(address).text)
        waiting += page.links
        # A query is typed too, or at least can be.
        for form in (*page.forms, _Form("GET", parts.path, query)):
            if _is_wanted(form.address) and form.fields:
                forms[form.method, form.address, *form.fields, *query.get("kind", ())] = form
            if form.method == "GET":
                # Neighbouring fields get different options, as a team cannot play itself.
                fields = enumerate(form.fields.items())
                filled = {
                    name: values[-1 - n % min(len(values), 3)] for n, (name, values) in fields
                }
                waiting.append(f"{urlsplit(form.address).path}?{urlencode(filled)}")
    return library, client, list(forms.values())


def _rows_of(path: Path) -> list[object]:
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return [db.execute(f"SELECT * FROM {table}").fetchall() for (table,) in tables]


def run(data: bytes) -> list[str]:
    """No form may fail with a server's error, or leave a league with no table or no sound file.

    What was typed must stay text, and a form that is refused or only previewed must change nothing.
    """
    choices = Choices(data)
    library, client, forms = _server(Path.cwd())
    with (
        closing(sqlite3.connect("untouched.sqlite")) as untouched,
        closing(sqlite3.connect(library.path)) as served,
    ):
        untouched.backup(served)
    method = choices.pick(("POST", "POST", "GET"))
    form = choices.pick([form for form in forms if form.method == method])
    typed = {name: choices.pick(values) for name, values in form.fields.items()}
    for _ in range(choices.pick(EDIT_COUNTS)):
        typed[choices.pick(list(typed))] = choices.pick(_ODD_VALUES)
    if method == "GET":
        answer = client.get(urlsplit(form.address).path, params=typed)
    else:
        sheet = edited_bytes((ROSTERS if "teams" in form.address else SCHEDULE).encode(), choices)
        files = {form.file_field: (choices.pick(_FILE_NAMES), sheet)} if form.file_field else None
        answer = client.post(form.address, data=typed, files=files)
    sent = f"{method} {form.address} {typed}"
    assert answer.status_code != HTTPStatus.INTERNAL_SERVER_ERROR, sent
    assert answer.status_code != HTTPStatus.SERVICE_UNAVAILABLE, sent
    assert _MARKUP not in answer.text, sent
    if method == "GET" or (answer.is_error and not answer.history):
        assert _rows_of(library.path) == _rows_of(Path("untouched.sqlite")), sent
    check_stored(library)
    return ["saved"] if method == "POST" and answer.history else []
