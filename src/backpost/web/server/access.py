"""Who may use the server, and how much they may send."""

import hashlib
import hmac
import ipaddress
from dataclasses import dataclass, field
from enum import Enum

from backpost.errors import SettingsError

LEAST_TOKEN_LENGTH = 16
DEFAULT_UPLOAD_MB = 1024  # a league's week of 500 replays zips to about 700 MB
API = "/api/v1"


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
    """Who is served: this machine alone if there is no token, or else whoever sends the token."""

    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    upload_mb: int = DEFAULT_UPLOAD_MB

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
        return hmac.new((self.token or "").encode(), b"browser", hashlib.sha256).hexdigest()

    def accepts_token(self, sent: str) -> bool:
        return self.token is not None and _equal_in_constant_time(sent.strip(), self.token)

    def accepts_cookie(self, sent: str) -> bool:
        return self.token is not None and _equal_in_constant_time(sent, self.cookie)


def _equal_in_constant_time(sent: str, secret: str) -> bool:
    return hmac.compare_digest(sent.encode(errors="replace"), secret.encode())
