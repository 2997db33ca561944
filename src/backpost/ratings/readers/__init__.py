"""Files of series. The content decides the format, not the name."""

import re
from pathlib import Path

from backpost.disk import PathLike
from backpost.ratings.history import History
from backpost.ratings.readers.ballchasing import read_games
from backpost.ratings.readers.columns import ALIASES
from backpost.ratings.readers.octane import read_octane
from backpost.ratings.readers.tidy import read_tidy
from backpost.tables.spelling import DateOrder
from backpost.tables.spreadsheet import parse_table, read_text

# With a code fence or a comment above it, it is still meant as JSON and should be told so.
_JSON = re.compile(r'(?:(?:```|//).*\n)?\s*(?:\{\s*["}]|\[\s*[\[{\]])')


def read_history(path: PathLike, date_order: DateOrder | None = None) -> History:
    """Read a tidy CSV, ballchasing's per-game CSV, or octane.gg or Shift JSON; gzipped or not."""
    text, warnings = read_text(Path(path))
    if _JSON.match(text):
        return read_octane(text, str(path), warnings)
    table = parse_table(text, str(path), ("date",), ALIASES, warnings)
    del text
    if "player_id" not in table:
        table.require("player")
    if "replay_id" in table:
        return read_games(table, date_order)
    return read_tidy(table, date_order)
