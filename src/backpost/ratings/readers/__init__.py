"""Files of series. The content decides the format, not the name."""

import re
from pathlib import Path

from backpost.disk import PathLike
from backpost.ratings.history import History
from backpost.ratings.readers.ballchasing import read_games
from backpost.ratings.readers.columns import ALIASES
from backpost.ratings.readers.octane import read_octane
from backpost.ratings.readers.tidy import read_tidy
from backpost.tables import DateOrder, find_table, read_sheets

# With a code fence or a comment above it, it is still meant as JSON and should be told so.
_JSON = re.compile(r'(?:(?:```|//).*\n)?\s*(?:\{\s*["}]|\[\s*[\[{\]])')


def read_history(
    path: PathLike | bytes, date_order: DateOrder | None = None, *, encoding: str | None = None
) -> History:
    """Read a file of series or games, and return them checked and in playing order.

    The file is a table with a row for each player in each series, ballchasing's per-game table,
    or JSON from octane.gg or Shift. A table is CSV, `.xlsx`, `.xls` or `.ods`. Any may be gzipped.

    Args:
        path: The file, or its bytes.
        date_order: How the file means 01/02/2024, if none of its dates shows that.
        encoding: The text's encoding, if it is not UTF-8, UTF-16, UTF-32 or cp1252.

    Raises:
        BackpostError: The file cannot be read. The message names the place and the cause.

    >>> history = read_history("synthetic-league.csv")  # from `backpost ratings sample`
    >>> history.ladder().name
    '3v3 Soccar'
    """
    sheets = read_sheets(path if isinstance(path, bytes) else Path(path), encoding=encoding)
    if _JSON.match(sheets[0].text):
        return read_octane(sheets[0].text, sheets[0].name, sheets[0].warnings)
    table = find_table(sheets, ("date",), ALIASES)
    del sheets  # a large file's text need not stay in memory beside its series
    if "player_id" not in table:
        table.require("player")
    if "replay_id" in table:
        return read_games(table, date_order)
    return read_tidy(table, date_order)
