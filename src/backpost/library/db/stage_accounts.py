"""Tells apart the people who share a LAN's stage accounts.

At a LAN each computer on the stage keeps one account, and whoever sits down renames it. Each name
on such an account is stored as an account of its own, `steam:7656...@name`, and those with one
name are merged into one player. `backpost player` can merge and unmerge them like any others.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING

from backpost.library.db.database import insert
from backpost.library.db.identities import main_account
from backpost.text import fold

if TYPE_CHECKING:
    from backpost.report.results import PlayerReport

_EVENT_S = 4 * 86_400  # a LAN lasts a long weekend
# One player may rename between two games, but a whole team does not.
_FEWEST_RENAMED = 2
_MARK = "@"
_AT_THE_LAN = """
    SELECT appearances.* FROM matches AS this
    JOIN matches AS near ON near.at BETWEEN this.at - ?2 AND this.at + ?2
    JOIN appearances ON appearances.match = near.number
    WHERE this.number = ?1 AND lower(this.match_type) = 'lan' AND lower(near.match_type) = 'lan'
    AND played AND NOT is_ai AND NOT instr(account, ':name:')
    ORDER BY near.at, near.id
"""


def separate_stage_accounts(db: sqlite3.Connection, match: int) -> None:
    """If a LAN match's accounts have borne other people's names, store each name apart."""
    rows = db.execute(_AT_THE_LAN, (match, _EVENT_S)).fetchall()
    names: dict[int, dict[str, str]] = defaultdict(dict)
    for row in rows:
        names[row["match"]][row["account"].partition(_MARK)[0]] = row["folded"]
    shared = {row["account"].partition(_MARK)[0] for row in rows if _MARK in row["account"]}
    seats = names.get(match, {})
    for others in names.values():
        renamed = [a for a in seats.keys() & others.keys() if _differ(seats[a], others[a])]
        if len(renamed) >= max(_FEWEST_RENAMED, len(seats) / 2):
            shared |= seats.keys() & others.keys()
    for row in rows:
        if row["account"] in shared:
            _store_apart(db, row)


def is_among(player: "PlayerReport", accounts: Collection[str]) -> bool:
    """Return whether a report's player is stored under one of these accounts."""
    return player.id in accounts or f"{player.id}{_MARK}{fold(player.name)}" in accounts


def in_replay(account: str) -> str:
    """Return a stored account as its replay gives it, without the name that set it apart."""
    return account if ":name:" in account else account.partition(_MARK)[0]


def _differ(name: str, other: str) -> bool:
    """A name with a team's tag added is still the same name."""
    return name not in other and other not in name


def _store_apart(db: sqlite3.Connection, row: sqlite3.Row) -> None:
    account = f"{row['account']}{_MARK}{row['folded']}"
    namesakes = "SELECT account FROM names WHERE folded = ? AND instr(account, ?) ORDER BY account"
    known = [found[0] for found in db.execute(namesakes, (row["folded"], _MARK))]
    if known and account not in known and (player := main_account(db, known[0])) != account:
        db.execute("INSERT OR IGNORE INTO merges VALUES (?, ?)", (account, player))
    place = row["match"], row["account"]
    # The triggers that keep the table of names follow a deletion and an insertion only.
    db.execute("DELETE FROM appearances WHERE match = ? AND account = ?", place)
    insert(db, "appearances", dict(row) | {"account": account})
    for table in ("figures", "evidence"):
        db.execute(
            f"UPDATE {table} SET account = ? WHERE match = ? AND account = ?", (account, *place)
        )
