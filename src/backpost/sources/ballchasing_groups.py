"""A ballchasing group and its subgroups, copied to a folder. What is there is not fetched again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from backpost.decode.container import parse_container
from backpost.disk import REPLAY_SUFFIX, write_atomically
from backpost.errors import BackpostError, ReplayError
from backpost.sources.ballchasing import (
    Ballchasing,
    BallchasingError,
    Entry,
    ServerTroubleError,
    UnavailableError,
)
from backpost.sources.finding import find_files

# Four levels of these, a replay's id and the data folder fit Windows' 260 characters a path.
_FOLDER_NAME_CHARACTERS = 32
_NOT_IN_FILE_NAMES = re.compile(r"[^\w .,()&#+-]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com.|lpt.) *(\..*)?", re.IGNORECASE)
# Not `Week 1-3` or `Week 1.5`, which name no single week.
_WEEK = re.compile(r"\bweek[ _#-]*([0-9]{1,3})\b(?![.]?[0-9]| ?[-&+/,] ?[0-9]+\s*$)", re.IGNORECASE)
_TROUBLES_IN_A_ROW = 3  # then it is the connection or the server, not the replay


@dataclass(frozen=True)
class RemoteReplay:
    id: str
    groups: tuple[str, ...]  # names, from the group that was asked for down to its own
    path: Path
    on_disk: bool

    @property
    def week(self) -> str | None:
        """The week in the nearest of its groups that has a name such as `Week 3`."""
        return next((m[1] for name in self.groups[::-1] if (m := _WEEK.search(name))), None)


def list_group(
    api: Ballchasing, group: str, folder: Path
) -> Iterator[RemoteReplay | BackpostError]:
    """Yield each replay below `group` once, and an error for each group that cannot be listed."""
    # A replay is found by its id in any subfolder, since groups get renamed and replays moved.
    on_disk = {path.stem: path for path in find_files([folder])} if folder.is_dir() else {}
    seen_groups, seen_replays = {group}, set()
    waiting: list[tuple[Entry, ...]] = [(api.group(group),)]
    troubles = _Troubles()
    while waiting:
        lineage = waiting.pop()
        names = tuple(entry.name for entry in lineage)
        own_folder = folder.joinpath(*map(folder_name, names))
        try:
            for replay in api.replays(lineage[-1].id):
                if replay.id not in seen_replays:
                    seen_replays.add(replay.id)
                    path = on_disk.get(replay.id, own_folder / f"{replay.id}{REPLAY_SUFFIX}")
                    yield RemoteReplay(replay.id, names, path, replay.id in on_disk)
            children = {child.id: child for child in api.subgroups(lineage[-1].id)}
        except UnavailableError as error:
            troubles.note(error)
            yield error
            continue
        troubles.note(None)
        waiting += [(*lineage, c) for c in reversed(children.values()) if c.id not in seen_groups]
        seen_groups.update(children)


def download(
    api: Ballchasing, replays: Iterable[RemoteReplay]
) -> Iterator[tuple[RemoteReplay, BackpostError | None]]:
    """Yield each replay once it is whole on disk, or with the error that kept it from there."""
    troubles = _Troubles()
    for replay in replays:
        if replay.on_disk:
            yield replay, None
            continue
        problem: BackpostError | None = None
        try:
            data = api.download(replay.id)
            # A file on disk is never fetched again, so an error page must not be saved as one.
            parse_container(data, f"replay {replay.id}")
        except (UnavailableError, ReplayError) as error:
            problem = error
        else:
            write_atomically(replay.path, data)
        troubles.note(problem)
        yield replay, problem


def folder_name(name: str) -> str:
    """Turn a group's name into a folder name that every system accepts."""
    safe = _NOT_IN_FILE_NAMES.sub("_", name).strip(" .")[:_FOLDER_NAME_CHARACTERS].rstrip(" .")
    return f"_{safe}" if not safe or _WINDOWS_DEVICE.fullmatch(safe) else safe


class _Troubles:
    """Counts the server's failures in a row, and ends the download after too many."""

    def __init__(self) -> None:
        self.in_a_row = 0

    def note(self, problem: BackpostError | None) -> None:
        self.in_a_row = self.in_a_row + 1 if isinstance(problem, ServerTroubleError) else 0
        if self.in_a_row >= _TROUBLES_IN_A_ROW:
            raise BallchasingError(f"{problem}\nStopped after {self.in_a_row} such failures.")
