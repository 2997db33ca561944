"""Who may use the server, and how much they may send."""

import hashlib
import hmac
import ipaddress
import secrets
from dataclasses import dataclass, field
from enum import Enum

from backpost.errors import SettingsError

LEAST_TOKEN_LENGTH = 16
USUAL_PORT = 8765
DEFAULT_UPLOAD_MB = 1024  # a league's week of 500 replays zips to about 700 MB
API = "/api/v1"
STATIC = "/static"
COOKIE = "backpost"
_COOKIE_LIFE_S = 30 * 86_400


class Who(Enum):
    """Who may use a route. An admin may use them all."""

    ADMIN = "admin"
    CAPTAIN = "captain"  # whoever holds a team's link, in the league that the address names
    PUBLIC = "public"  # anyone, while the league that the address names has its public pages on
    ANYONE = "anyone"  # the route shows nothing from the library


def is_loopback(host: str) -> bool:
    """Return whether this name or address can be reached only from this machine."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    """Who is an admin: whoever sends the token or, if there is none, this machine's own user.

    `key` stands in for a token that was not given. It lasts as long as the server, and only the
    browser that the server opens is told it.
    """

    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    upload_mb: int = DEFAULT_UPLOAD_MB
    key: str = field(default_factory=secrets.token_urlsafe, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        advice = (
            f"Set BACKPOST_TOKEN to a secret of {LEAST_TOKEN_LENGTH} or more letters and digits, "
            'such as `python -c "import secrets; print(secrets.token_urlsafe())"` prints.'
        )
        if self.token is None:
            if not is_loopback(self.host):
                raise SettingsError(
                    f"Other machines could reach {self.host or 'every address'}, "
                    f"so it needs a token. {advice}"
                )
        elif len(self.token) < LEAST_TOKEN_LENGTH:
            raise SettingsError(f"The token is short enough to guess. {advice}")
        elif not all("!" <= letter <= "~" for letter in self.token):
            raise SettingsError(f"The token holds characters that a header cannot. {advice}")

    @property
    def cookie(self) -> str:
        """The value that a browser keeps after logging in, so that it never stores the token."""
        return hmac.new((self.token or self.key).encode(), b"browser", hashlib.sha256).hexdigest()

    def cookie_header(self, *, secure: bool) -> str:
        """Return the Set-Cookie header that signs a browser in."""
        header = f"{COOKIE}={self.cookie}; HttpOnly; Max-Age={_COOKIE_LIFE_S}; Path=/; SameSite=lax"
        return f"{header}; Secure" if secure else header

    def accepts_token(self, sent: str) -> bool:
        return _equal_in_constant_time(sent.strip(), self.token or self.key)

    def accepts_cookie(self, sent: str) -> bool:
        return _equal_in_constant_time(sent, self.cookie)


def _equal_in_constant_time(sent: str, secret: str) -> bool:
    return hmac.compare_digest(sent.encode(errors="replace"), secret.encode())
