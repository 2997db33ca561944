"""Saves and loads tuned settings. One file holds those of each model for each ladder."""

import json
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from backpost.disk import config_folder, write_atomically
from backpost.errors import SettingsError
from backpost.ratings.ladder import Ladder
from backpost.ratings.settings import MODELS, Settings
from backpost.tables import read_text

_S = TypeVar("_S", bound=Settings)
VERSION = 1


def settings_path() -> Path:
    return config_folder() / "ratings.json"


def load_settings(ladder: Ladder, model: str = "filter", path: Path | None = None) -> Settings:
    """Return the settings saved for this ladder's team size and mode, or else the defaults.

    Args:
        ladder: The ladder to be rated.
        model: `filter` or `elo`.
        path: The file to read, in place of `ratings.json` in the settings folder.

    >>> ladder = read_history("synthetic-league.csv").ladder()
    >>> ratings = Ratings(ladder, load_settings(ladder, "elo"))
    """
    if model not in MODELS:
        raise SettingsError(f'There is no model "{model}". Choose {" or ".join(MODELS)}.')
    file = path or settings_path()
    saved = _read(file) if path or file.exists() else {}
    try:
        return with_changes(MODELS[model](), saved.get(ladder.name, {}).get(model, {}))
    except SettingsError as error:
        raise SettingsError(f"{file}: {error}") from None


def save_settings(ladder: Ladder, settings: Settings, path: Path | None = None) -> Path:
    """Save settings for this ladder's team size and mode, and return the file's path.

    What the file holds for other ladders and models is kept. `path` is as in `load_settings`.

    >>> ladder = read_history("synthetic-league.csv").ladder()
    >>> path = save_settings(ladder, EloSettings(gamma=4))
    >>> load_settings(ladder, "elo", path).gamma
    4
    """
    file = path or settings_path()
    saved = _read(file) if file.exists() else {}
    saved.setdefault(ladder.name, {})[settings.model] = asdict(settings)
    text = json.dumps({"version": VERSION, "ladders": saved}, indent=2)
    write_atomically(file, f"{text}\n".encode())
    return file


def saved_stats(path: Path | None = None) -> list[str]:
    """Return every stat's formula in the saved settings, of any ladder and model."""
    file = path or settings_path()
    ladders = _read(file).values() if file.exists() else ()
    saved = (item for models in ladders for values in models.values() for item in values.items())
    return [text for name, text in saved if name.endswith("stat") and isinstance(text, str)]


def with_changes(settings: _S, changes: dict[str, Any]) -> _S:
    names = [field.name for field in fields(settings)]
    if unknown := [name for name in changes if name not in names]:
        raise SettingsError(
            f'The {settings.model} model has no setting "{unknown[0]}". It has {", ".join(names)}.'
        )
    return replace(settings, **changes)


def _read(path: Path) -> dict[str, dict[str, dict[str, Any]]]:
    try:
        document = json.loads(read_text(path)[0])
        version, ladders = document["version"], document.get("ladders")
        if version > VERSION:
            raise SettingsError(f"{path}: was saved by a newer backpost. Upgrade to read it.")
        return {
            ladder: {model: dict(values.items()) for model, values in models.items()}
            for ladder, models in ladders.items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise SettingsError(
            f"{path}: is not a file of rating settings. Correct it, or delete it and tune again."
        ) from None
