"""Listing replays to choose from, quickly: no stream is decoded."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from backpost.decode import cache
from backpost.decode.container import (
    BLOCK_PREFIX,
    MAX_HEADER_BYTES,
    parse_header,
    read_replay_bytes,
)
from backpost.disk import real_path
from backpost.errors import ReplayError
from backpost.match.accounts import header_players
from backpost.match.claims import header_score
from backpost.match.names import guess_mode
from backpost.match.result import started_at
from backpost.sources.finding import find_files

_USUAL_HEADER_BYTES = 32 * 1024
_TABLES_BYTES = 64 * 1024


@dataclass(frozen=True)
class Category:
    """A folder of replays, as the menu offers it."""

    name: str
    files: tuple[Path, ...]


@dataclass(frozen=True)
class Listing:
    """What the menu shows of a replay."""

    path: Path
    started_at: str = ""
    mode: str = ""
    score: str = ""
    title: str = ""
    players: tuple[str, ...] = ()
    cache_key: str = ""
    problem: str | None = None


def categories(folders: Iterable[Path]) -> list[Category]:
    """Return a category for each folder's own replays, and one for each subfolder with any."""
    found = []
    for folder in folders:
        groups: dict[str, list[Path]] = {}
        for file in filter(os.path.isfile, find_files([folder])):
            inside = file.relative_to(folder).parts
            groups.setdefault(inside[0] if len(inside) > 1 else "", []).append(file)
        own_name = real_path(folder).name or str(folder)
        found += [Category(name or own_name, tuple(groups[name])) for name in sorted(groups)]
    return found


def list_replay(path: Path) -> Listing:
    try:
        data = read_replay_bytes(path, _USUAL_HEADER_BYTES)
        if int.from_bytes(data[:4], "little") + BLOCK_PREFIX.size > len(data):
            data = read_replay_bytes(path, MAX_HEADER_BYTES + BLOCK_PREFIX.size)
        header = parse_header(data, str(path))
    except ReplayError as error:
        return Listing(path, problem=str(error))
    players = header_players(header)
    size = header.get("TeamSize", int)
    if players and header.get("MatchType", str) != "Online":  # a private lobby's size is a limit
        size = max(sum(player.team == team for player in players) for team in ("blue", "orange"))
    kind = guess_mode(_tail(path), header.get("MapName", str))
    return Listing(
        path,
        started_at=started_at(header) or "",
        mode=" ".join(filter(None, (f"{size}v{size}" if size else None, kind))),
        score="{blue}-{orange}".format(**header_score(header)),
        title=header.get("ReplayName", str) or "",
        players=tuple(player.name for player in players),
        cache_key=cache.quick_key(data),
    )


def _tail(path: Path) -> bytes:
    """Return the end of a replay, whose tables of names tell its mode."""
    try:
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - _TABLES_BYTES, 0))
            return file.read()
    except OSError:
        return b""
