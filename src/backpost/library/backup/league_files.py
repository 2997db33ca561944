"""Remembered league files and their sheets, made to work from one folder on any machine."""

import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from backpost.disk import real_path
from backpost.errors import BackpostError
from backpost.library.backup.archive import numbered_name
from backpost.library.league.league_file import is_sheet
from backpost.library.league.toml_file import TomlFile
from backpost.tables import column_key, read_text

_KEYS_THAT_NAME_SHEETS = ("rosters", "fixtures")
_TOML_STRING = r"""(?:"{3}.*?"{3}|'{3}.*?'{3}|"(?:[^"\\]|\\.)*"|'[^']*')"""


class LeagueFiles:
    """Gathers files under new names. A sheet that several leagues name is gathered once."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self._names: dict[Path, str] = {}
        self._numbers = count(1)

    def add(self, path: Path, *, with_sheets: bool = True) -> str:
        """Gather a league's file and the sheets that it names, and return its new name.

        A file that is gone gets a name too, so that after restoring it is missed, not forgotten.
        """
        if (place := real_path(path)) in self._names:
            return self._names[place]
        name = self._names[place] = numbered_name(next(self._numbers), path.name)
        try:
            self.contents[name] = path.read_bytes()
            if with_sheets and not is_sheet(path):
                self._point_at_sheets(path, name)
        except OSError as error:
            self.warnings.append(f"{path}: is not in the backup ({error.strerror}).")
        except BackpostError as error:
            self.warnings.append(f"{error} It is in the backup, but its sheets are not.")
        return name

    def _point_at_sheets(self, path: Path, name: str) -> None:
        """Change only the values that name sheets, so that the author's comments survive."""
        text, _ = read_text(path)
        for key, sheet in _sheets_named(path):
            new_value = json.dumps(self.add(path.parent / sheet, with_sheets=False))
            assignment = rf"""(?ms)^([ \t]*["']?{re.escape(key)}["']?[ \t]*=[ \t]*){_TOML_STRING}"""
            text = re.sub(assignment, rf"\g<1>{new_value}", text, count=1)
            self.contents[name] = text.encode()


def _sheets_named(path: Path) -> Iterator[tuple[str, str]]:
    for key, value in TomlFile(path).values.items():
        if column_key(key) in _KEYS_THAT_NAME_SHEETS and isinstance(value, str) and value:
            yield key, value
