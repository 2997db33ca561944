"""Who may use the server, and how much they may send."""

import hashlib
import hmac
import ipaddress
from dataclasses import dataclass, field

from backpost.errors import SettingsError

LEAST_TOKEN_LENGTH = 16
DEFAULT_UPLOAD_MB = 1024  # a league's week of 500 replays zips to about 700 MB


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    """Without a token, only this machine is served. With one, only those who show it."""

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
        """What a browser keeps in place of the token."""
        return hmac.new((self.token or "").encode(), b"browser", hashlib.sha256).hexdigest()

    def accepts_token(self, shown: str) -> bool:
        return self.token is not None and _same(shown.strip(), self.token)

    def accepts_cookie(self, shown: str) -> bool:
        return self.token is not None and _same(shown, self.cookie)


def _same(shown: str, secret: str) -> bool:
    return hmac.compare_digest(shown.encode(errors="replace"), secret.encode())
