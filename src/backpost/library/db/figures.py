"""Every figure of every player in every match, stored so that a new figure needs no migration.

A player's figures in a match are one JSON array. The table `figure_keys` says which figure each
position holds, and only ever grows, so an array that was written earlier is merely shorter.
"""

import json
import sqlite3
from collections.abc import Mapping

from backpost.report.figures import Values, player_figures


class StoredFigures:
    """Reads and writes figures by their catalogue keys, within one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._keys = [row[0] for row in db.execute("SELECT key FROM figure_keys ORDER BY position")]
        self._unknown = dict.fromkeys(player_figures())

    def read(self, match: int, account: str) -> Values:
        """Return all the catalogue's figures. One that is newer than the stored match is None."""
        (array,) = self._db.execute(
            "SELECT array FROM figures WHERE match = ? AND account = ?", (match, account)
        ).fetchone()
        values = self._unknown.copy()
        values.update(zip(self._keys, json.loads(array), strict=False))
        return values

    def write(self, match: int, by_account: Mapping[str, Values]) -> None:
        """Store the figures of a match's players, in place of any that they had."""
        for account, values in by_account.items():
            for key in sorted(values.keys() - self._keys):
                self._db.execute("INSERT INTO figure_keys VALUES (?, ?)", (len(self._keys), key))
                self._keys.append(key)
            array = json.dumps([values.get(key) for key in self._keys], separators=(",", ":"))
            row = match, account, array
            self._db.execute("INSERT OR REPLACE INTO figures VALUES (?, ?, ?)", row)
