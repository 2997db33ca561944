"""A client for the part of ballchasing.com's API that lists groups and serves replay files.

Written from the API's description at ballchasing.com/doc/api.
"""

import json
import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx

from backpost.decode.container import MAX_REPLAY_BYTES
from backpost.errors import BackpostError
from backpost.version import VERSION

DEFAULT_API = "https://ballchasing.com/api"
GET_A_TOKEN = "Your token is shown at ballchasing.com/upload once you have signed in."

_PAGE_SIZE = 200  # the most that the API gives
_MAX_PAGE_BYTES = 16 * 2**20  # a full page is under 1 MB
# The documented calls a second, by account tier. Hourly limits are left to the server's 429.
_LISTS_PER_S = {"diamond": 4, "champion": 8, "gc": 16}
_CALLS_PER_S = 2
_FREE_DOWNLOADS_PER_S = 1
_PAID_TIERS = ("gold", "legend", *_LISTS_PER_S)
_TIMEOUT = httpx.Timeout(60, connect=15)
_RETRY_PAUSES_S = (1, 3, 10)  # after a dropped connection or a server's fault
_FIRST_LIMIT_PAUSE_S, _LONGEST_LIMIT_PAUSE_S = 1.0, 300.0  # when a 429 has no Retry-After
_LONGEST_LIMIT_S = 2 * 3600  # the longest documented window is an hour
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_ID = re.compile(r"\w[\w-]{0,199}")
_TOKEN = re.compile(r"[!-~]+")

_log = logging.getLogger(__name__)


class BallchasingError(BackpostError):
    """The download cannot go on."""


class UnavailableError(BallchasingError):
    """One group or replay cannot be had. Others may be."""


class ServerTroubleError(UnavailableError):
    """A request failed every time that it was tried."""


@dataclass(frozen=True)
class Entry:
    """A group or a replay. Its id is safe in an address; its name is anyone's text."""

    id: str
    name: str


def group_id(text: str) -> str:
    """Return the id of a group, from the id itself or from a link to any of the group's pages."""
    link = re.search(r"/groups?/([^/?#\s>]+)", text)
    found = link[1] if link else text.strip()
    if not _ID.fullmatch(found):
        raise BallchasingError(
            f'"{text}" is not a ballchasing group. Give the link to the group\'s page, or the id '
            "that follows /group/ in it."
        )
    return found


class Ballchasing:
    """`on_limit` is told how many seconds the client is about to wait out a rate limit."""

    def __init__(
        self, token: str, api: str, on_limit: Callable[[float], None] | None = None
    ) -> None:
        # Command Prompt's `set` keeps the quotes.
        self._token = token.strip().strip("\"'").removeprefix("Bearer ")
        if not _TOKEN.fullmatch(self._token):
            raise BallchasingError(
                f"The ballchasing token is empty, or holds spaces or odd characters. {GET_A_TOKEN}"
            )
        self._api = _checked_address(api)
        self._on_limit = on_limit
        self._lists_per_s = _CALLS_PER_S
        self._downloads_per_s = _FREE_DOWNLOADS_PER_S
        self._next_call_at = 0.0
        try:
            # httpx drops the Authorization header when a redirect leaves the origin.
            self._http = httpx.Client(
                base_url=self._api,
                headers={"Authorization": self._token, "User-Agent": f"backpost/{VERSION}"},
                timeout=_TIMEOUT,
                follow_redirects=True,
                trust_env=self._api.scheme == "https",  # a proxy could read plain HTTP
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            # The error's own words could hold the proxy's password.
            raise BallchasingError(
                f"This machine's proxy or certificate settings are unusable ({type(error).__name__}"
                "). Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE. "
                'A SOCKS proxy needs: pip install "httpx[socks]"'
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def sign_in(self) -> None:
        """Check the token, and learn how quickly its account may ask."""
        tier = self._json("/", {}, "your account").get("type")
        self._lists_per_s = _LISTS_PER_S.get(str(tier), _CALLS_PER_S)
        self._downloads_per_s = _CALLS_PER_S if tier in _PAID_TIERS else _FREE_DOWNLOADS_PER_S

    def group(self, group: str) -> Entry:
        name = self._json(f"/groups/{group}", {}, f"group {group}").get("name")
        return Entry(group, name if isinstance(name, str) and name else group)

    def subgroups(self, group: str) -> Iterator[Entry]:
        return self._list("/groups", group, "name")

    def replays(self, group: str) -> Iterator[Entry]:
        """List the replays that are directly in the group, and not those of its subgroups."""
        return self._list("/replays", group, "replay_title")

    def download(self, replay: str) -> bytes:
        path = f"/replays/{replay}/file"
        return self._get(path, {}, f"replay {replay}", MAX_REPLAY_BYTES, self._downloads_per_s)

    def _list(self, path: str, group: str, name_field: str) -> Iterator[Entry]:
        subject = f"group {group}"
        query = {"group": group, "count": str(_PAGE_SIZE)}
        cursors = set()
        while True:
            page = self._json(path, query, subject)
            items = page.get("list", False)
            if not isinstance(items, list | None):
                raise self._not_understood(subject)
            for item in items or ():
                found = item.get("id") if isinstance(item, dict) else None
                if not isinstance(found, str) or not _ID.fullmatch(found):
                    raise self._not_understood(subject)
                yield Entry(found, str(item.get(name_field) or found))
            if not page.get("next"):
                return
            # Only the link's query is used, so the token goes nowhere else whatever host it names.
            cursor = str(page["next"]).partition("?")[2]
            if not cursor or cursor in cursors:
                raise self._not_understood(subject)
            cursors.add(cursor)
            query |= httpx.QueryParams(cursor)

    def _json(self, path: str, query: Mapping[str, str], subject: str) -> dict[str, Any]:
        body = self._get(path, query, subject, _MAX_PAGE_BYTES, self._lists_per_s)
        try:
            answer = json.loads(body)
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict):
            raise self._not_understood(subject)
        return answer

    def _get(
        self, path: str, query: Mapping[str, str], subject: str, max_bytes: int, per_s: int
    ) -> bytes:
        retry_pauses_s = iter(_RETRY_PAUSES_S)
        limited_s = 0.0
        while True:
            time.sleep(max(self._next_call_at - time.monotonic(), 0))
            self._next_call_at = time.monotonic() + 1 / per_s
            try:
                with self._http.stream("GET", path, params=query) as response:
                    _log.debug("GET %s gave status %d", path, response.status_code)
                    if response.status_code == httpx.codes.OK:
                        return _read(response, max_bytes, subject)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                trouble = str(error).replace(self._token, "...") or type(error).__name__
            else:
                asked_s = _retry_after_s(response)
                if response.status_code == 429 or (response.is_server_error and asked_s):
                    limited_s += self._wait_out_limit(asked_s, limited_s)
                    continue
                if not response.is_server_error:
                    raise self._refusal(response, subject)
                trouble = f"status {response.status_code}"
            pause_s = next(retry_pauses_s, None)
            if pause_s is None:
                raise ServerTroubleError(
                    f"{subject}: cannot be fetched from {self._api.host} ({trouble}). "
                    "Check your connection, and pull again later."
                )
            time.sleep(pause_s)

    def _wait_out_limit(self, asked_s: float | None, waited_s: float) -> float:
        pause_s = min(waited_s, _LONGEST_LIMIT_PAUSE_S) if asked_s is None else asked_s
        pause_s = max(pause_s, _FIRST_LIMIT_PAUSE_S)
        if waited_s + pause_s > _LONGEST_LIMIT_S:
            raise BallchasingError(
                f"{self._api.host}: its limit on your account lasts over "
                f"{_LONGEST_LIMIT_S // 3600} hours. Pull again later to fetch the rest."
            )
        if self._on_limit:
            self._on_limit(pause_s)
        time.sleep(pause_s)
        return pause_s

    def _refusal(self, response: httpx.Response, subject: str) -> BallchasingError:
        # The server's own words are left out: they could repeat the token.
        status = response.status_code
        if status == httpx.codes.UNAUTHORIZED and "Authorization" in response.request.headers:
            return BallchasingError(f"{self._api.host}: refused the token. {GET_A_TOKEN}")
        return UnavailableError(
            f"{subject}: {self._api.host} does not have it, or hides it from your account "
            f"(status {status}). Check that it exists and is not private."
        )

    def _not_understood(self, subject: str) -> UnavailableError:
        return UnavailableError(
            f"{subject}: the answer from {self._api.host} is not what ballchasing's API sends. "
            "Check the API's address; if that is right, upgrade backpost."
        )


def _checked_address(api: str) -> httpx.URL:
    try:
        url = httpx.URL(api.strip())
        if url.host and (url.scheme == "https" or (url.scheme == "http" and url.host in _LOOPBACK)):
            return url
    except httpx.InvalidURL:
        pass
    raise BallchasingError(
        f'"{api}" cannot be the API\'s address. It must start with https://, so that the token '
        "travels encrypted."
    )


def _read(response: httpx.Response, max_bytes: int, subject: str) -> bytes:
    body = bytearray()
    for piece in response.iter_bytes():
        body += piece
        if len(body) > max_bytes:
            raise UnavailableError(
                f"{subject}: is over the limit of {max_bytes >> 20} MB. Check what it is."
            )
    return bytes(body)


def _retry_after_s(response: httpx.Response) -> float | None:
    """Read the Retry-After header, which holds a number of seconds or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        when = parsedate_to_datetime(value)
        seconds: float = when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return seconds if seconds > 0 else None
