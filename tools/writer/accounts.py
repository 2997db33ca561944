"""Made-up accounts, and how the stream and the header each identify them."""

import hashlib
from dataclasses import dataclass
from typing import Any, Literal

from tools.writer import bits
from tools.writer.bits import Bits

Platform = Literal["steam", "epic", "playstation", "xbox", "switch", "ai"]

_SYSTEM_IDS = {"steam": 1, "playstation": 2, "xbox": 4, "switch": 7, "epic": 11}
_HEADER_NAMES = {
    "steam": "Steam",
    "playstation": "PS4",
    "xbox": "Dingo",
    "switch": "NNX",
    "epic": "Epic",
    "ai": "Unknown",
}
# Seventeen digits like a real Steam id, but below the range that Steam gives out.
_FIRST_ID = 76_561_190_000_000_000
_ID_COUNT = 7_000_000_000


def hex_id(*parts: object) -> str:
    """Return 32 upper-case hex digits that depend only on `parts`."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32].upper()


@dataclass(frozen=True)
class Account:
    """With no `id`, one is made from the name, so a name is one person in every file."""

    name: str
    platform: Platform = "steam"
    id: int | str | None = None
    local_id: int = 0  # 1 and up for a split-screen guest, who shares the host's id

    def __post_init__(self) -> None:
        if self.platform not in _HEADER_NAMES:
            raise ValueError(f"no platform {self.platform!r}; choose from {list(_HEADER_NAMES)}")

    @property
    def online_id(self) -> str:
        if self.id is not None:
            return str(self.id)
        digits = hex_id(self.name)
        if self.platform == "epic":
            return digits.lower()
        return str(_FIRST_ID + int(digits, 16) % _ID_COUNT)

    def guest(self, local_id: int = 1) -> "Account":
        return Account(f"{self.name}({local_id})", self.platform, self.online_id, local_id)

    def stream_id(self, net_version: int) -> Bits:
        if self.platform == "epic":
            remote = bits.text(self.online_id)
        else:
            remote = bits.int64(int(self.online_id))
        if self.platform == "playstation":
            handle = self.name.encode("ascii", "replace")[:16]
            remote = bits.join(bits.raw(handle.ljust(32, b"\0")), remote)
        if self.platform == "switch" and net_version < 10:
            remote = bits.join(remote, bits.raw(bytes(24)))
        return bits.join(bits.byte(_SYSTEM_IDS[self.platform]), remote, bits.byte(self.local_id))

    def header_fields(self, *, with_player_id: bool) -> dict[str, Any]:
        platform = f"OnlinePlatform_{_HEADER_NAMES[self.platform]}"
        number = 0 if self.platform in ("epic", "ai") else int(self.online_id)
        fields = {"Name": self.name, "Platform": platform, "OnlineID": number}
        if not with_player_id:
            return fields
        player_id = {
            "Uid": number,
            "NpId": {"Handle": {"Data": 0}, "Opt": 0, "Reserved": 0},
            "EpicAccountId": self.online_id if self.platform == "epic" else "",
            "Platform": platform,
            "SplitscreenID": self.local_id,
        }
        return {"PlayerID": player_id, **fields}
