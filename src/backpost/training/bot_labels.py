"""Reads a table that says who is a bot, and finds the replays and players that it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal, TypeVar

from backpost.disk import REPLAY_SUFFIX
from backpost.errors import BackpostError
from backpost.fairplay.bots.fingerprint import Device
from backpost.match.model import Player
from backpost.report.results import PlayerReport
from backpost.tables import clean_text, column_key, read_table

Kind = Literal["bot", "human", "game_ai", "unknown"]

_ALIASES = {
    **dict.fromkeys(("replay", "filename", "file_name", "replay_file"), "file"),
    **dict.fromkeys(("name", "player_name", "player_id"), "player"),
    "device_guess": "device",
}
_KINDS: dict[str, Kind] = {
    "bot": "bot",
    "suspect": "bot",
    "human": "human",
    "person": "human",
    "game_ai": "game_ai",
    "ai": "game_ai",
    "unknown": "unknown",
    "n_a": "unknown",
    "": "unknown",
}
_DEVICES: dict[str, Device] = {
    "keyboard": "keyboard",
    "kbm": "keyboard",
    "controller": "controller",
    "gamepad": "controller",
}


class LabelError(BackpostError):
    """A label cannot be tied to one replay and one player."""


@dataclass(frozen=True)
class Label:
    file: str
    player: str  # a name or an account id
    kind: Kind
    device: Device | None
    place: str  # the label file and line, for messages


def read_labels(path: Path, encoding: str | None = None) -> tuple[list[Label], tuple[str, ...]]:
    """Return the labels in a file, and any warnings about it."""
    table = read_table(path, ("file", "player", "label"), _ALIASES, encoding=encoding)
    if not len(table):
        raise LabelError(f"{path}: has headings but no labels. Add a row for each player.")
    ids, kinds = table.texts("player_id"), table.convert("label", _kind)
    devices = table.convert("device", _device)
    labels = []
    for row, (file, name) in enumerate(
        zip(table.texts("file"), table.texts("player"), strict=True)
    ):
        if not file:
            raise table.error(row, "file", "names no replay. Fill it in, or remove the row.")
        place = f"{path}, line {table.lines[row]}"
        labels.append(Label(file, ids[row] or name, kinds[row], devices[row], place))
    return labels, table.warnings


def _kind(text: str) -> Kind:
    if (key := column_key(text)) not in _KINDS:
        raise ValueError("is not a label. Write bot, human, game-ai or unknown.")
    return _KINDS[key]


def _device(text: str) -> Device | None:
    named: set[Device] = {_DEVICES[w] for w in column_key(text).split("_") if w in _DEVICES}
    return named.pop() if len(named) == 1 else None


def _path_key(path: str) -> tuple[str, ...]:
    text = clean_text(path).replace("\\", "/").casefold().removesuffix(REPLAY_SUFFIX)
    return PurePosixPath(text).parts or ("",)


def labels_by_file(
    labels: Sequence[Label], files: Sequence[Path]
) -> tuple[dict[Path, list[Label]], list[LabelError]]:
    """Group the labels by replay. Also return an error for each replay that was not found."""
    by_name: dict[str, list[Path]] = {}
    for file in files:
        by_name.setdefault(_path_key(file.name)[-1], []).append(file)
    by_file: dict[Path, list[Label]] = {}
    errors: dict[str, LabelError] = {}
    for label in labels:
        try:
            by_file.setdefault(_find_file(label, by_name), []).append(label)
        except LabelError as error:
            errors.setdefault(label.file, error)
    return by_file, list(errors.values())


def _find_file(label: Label, by_name: dict[str, list[Path]]) -> Path:
    """Find a label's replay by name. If several share that, its folders tell them apart."""
    wanted = _path_key(label.file)
    files = by_name.get(wanted[-1], [])
    for depth in range(1, len(wanted) + 1):
        files = [file for file in files if _path_key(str(file))[-depth:] == wanted[-depth:]]
        if len(files) == 1:
            return files[0]
    if files:
        raise LabelError(
            f'{label.place}: {len(files)} replays are called "{label.file}". Add its folder.'
        )
    raise LabelError(f'{label.place}: found no replay "{label.file}". Check name and folder.')


AnyPlayer = TypeVar("AnyPlayer", Player, PlayerReport)


def find_player(label: Label, players: Sequence[AnyPlayer]) -> AnyPlayer:
    wanted = label.player
    found = [player for player in players if wanted in (player.id, clean_text(player.name))] or [
        p for p in players if clean_text(p.name).casefold() == wanted.casefold()
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise LabelError(
            f'{label.place}: {len(found)} players in {label.file} are called "{wanted}". '
            "Give the account id instead."
        )
    raise LabelError(f'{label.place}: nobody called "{wanted}" played in {label.file}.')
