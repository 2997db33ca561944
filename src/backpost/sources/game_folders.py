"""Where the game saves replays, on each platform and launcher."""

import re
import sys
from pathlib import Path

import platformdirs

from backpost.disk import real_path

_PLATFORM: str = sys.platform
_IN_DOCUMENTS = Path("My Games", "Rocket League", "TAGame")
_FOLDER_NAMES = ("Demos", "DemosEpic")
_STEAM_ROOTS = (
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
)
_PROTON_DOCUMENTS = "steamapps/compatdata/252950/pfx/drive_c/users/steamuser/Documents"
_HEROIC_PREFIXES = (
    "Games/Heroic/Prefixes/default/Rocket League",
    "Games/Heroic/Prefixes/Rocket League",
)
_LIBRARY_PATH = re.compile(r'"path"\s+"([^"]+)"')


def candidate_folders() -> list[Path]:
    """List every place where this machine might keep replays, whether or not it exists."""
    return list(dict.fromkeys(base / name for base in _bases() for name in _FOLDER_NAMES))


def game_folders() -> list[Path]:
    """List the replay folders that exist, each once: Steam's homes are often links to one."""
    found: dict[Path, Path] = {}
    for folder in candidate_folders():
        try:
            if folder.is_dir():
                found.setdefault(real_path(folder), folder)
        except OSError:
            continue
    return list(found.values())


def _bases() -> list[Path]:
    home = Path.home()
    if _PLATFORM == "win32":
        # The known folder follows OneDrive's redirection; the guesses are for when it does not.
        known = platformdirs.user_documents_path()
        return [d / _IN_DOCUMENTS for d in (known, home / "Documents", home / "OneDrive/Documents")]
    documents = [
        found
        for prefix in _HEROIC_PREFIXES
        for drive in ("drive_c", "pfx/drive_c")
        for found in sorted((home / prefix / drive).glob("users/*/Documents"))
    ]
    if _PLATFORM == "darwin":
        native = home / "Library/Application Support/Rocket League/TAGame"
    else:
        native = home / ".local/share/Rocket League/TAGame"
        documents = [library / _PROTON_DOCUMENTS for library in _steam_libraries(home)] + documents
    return [*(folder / _IN_DOCUMENTS for folder in [*documents, home / "Documents"]), native]


def _steam_libraries(home: Path) -> list[Path]:
    libraries = [home / root for root in _STEAM_ROOTS]
    for root in list(libraries):
        try:
            listing = (root / "steamapps/libraryfolders.vdf").read_text("utf-8", "replace")
        except OSError:
            continue
        libraries += map(Path, _LIBRARY_PATH.findall(listing))
    return libraries
