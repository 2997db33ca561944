"""Who is who: a player is an account, together with any accounts merged into it."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from backpost.library.db.database import note_change, setting
from backpost.library.errors import AmbiguousError, NotFoundError
from backpost.library.results import Record
from backpost.text import fold, storable

ME = "me"
IN_LIST = "IN (SELECT value FROM json_each(?))"
_MOST_OFFERED = 8


@dataclass(frozen=True)
class LibraryPlayer(Record):
    """A person in the library: one account, and any others that were merged into it."""

    id: str  # the main account
    name: str  # the latest that they played under
    platform: str | None
    accounts: tuple[str, ...]
    names: tuple[str, ...]  # the latest first
    aliases: tuple[str, ...]
    games: int
    is_me: bool


def as_list(values: Iterable[object]) -> str:
    """Return the parameter for `IN_LIST`. Unlike a list of `?`, it has no limit on length."""
    return json.dumps(list(values))


def main_account(db: sqlite3.Connection, account: str) -> str:
    """Return the account that this one was merged into, or else the account itself."""
    row = db.execute("SELECT player FROM merges WHERE account = ?", (account,)).fetchone()
    return str(row[0]) if row else account


def accounts_of(db: sqlite3.Connection, player: str) -> list[str]:
    """Return all of a player's accounts, the main one first."""
    merged = db.execute("SELECT account FROM merges WHERE player = ? ORDER BY 1", (player,))
    return [player, *(row[0] for row in merged)]


def merges(db: sqlite3.Connection) -> dict[str, str]:
    """Return the main account of every account that was merged into another."""
    return {row[0]: row[1] for row in db.execute("SELECT account, player FROM merges")}


def separate(db: sqlite3.Connection, player: str, leaving: Iterable[str]) -> None:
    """Make some of a player's accounts a player of their own. The first is its main account."""
    together = accounts_of(db, player)
    leaving = [account for account in leaving if account in together]
    staying = [account for account in together if account not in leaving]
    db.execute("DELETE FROM merges WHERE player = ?", (player,))
    for main, *rest in filter(None, (staying, leaving)):
        db.executemany("INSERT INTO merges VALUES (?, ?)", [(other, main) for other in rest])
    note_change(db)


def describe(db: sqlite3.Connection, player: str) -> LibraryPlayer:
    """Return the player who has this main account."""
    accounts = accounts_of(db, player)
    names = db.execute(
        f"SELECT * FROM names WHERE account {IN_LIST} ORDER BY last_at DESC, games DESC, name",
        (as_list(accounts),),
    ).fetchall()
    aliases = db.execute(
        f"SELECT alias FROM aliases WHERE account {IN_LIST} ORDER BY folded", (as_list(accounts),)
    )
    return LibraryPlayer(
        id=player,
        name=names[0]["name"] if names else player,
        platform=next((row["platform"] for row in names if row["account"] == player), None),
        accounts=tuple(accounts),
        names=tuple(dict.fromkeys(row["name"] for row in names)),
        aliases=tuple(row[0] for row in aliases),
        games=sum(row["games"] for row in names),
        is_me=setting(db, ME) in accounts,
    )


def resolve(db: sqlite3.Connection, typed: str) -> str:
    """Return the main account of whoever is meant by "me", an id, an alias or part of a name."""
    return main_account(db, resolve_account(db, typed))


def resolve_account(db: sqlite3.Connection, typed: str) -> str:
    """Return the very account that is meant, which `resolve` would replace by the main one."""
    text, folded = storable(typed).strip(), fold(typed)
    if folded == ME:
        if account := setting(db, ME):
            return str(account)
        raise NotFoundError('Nobody is set as "me" yet. Run `backpost player me NAME`.')
    searches = (
        (
            f"names WHERE account {IN_LIST}",
            as_list([text, folded, f"steam:{text}", f"epic:{folded}"]),
        ),
        ("aliases WHERE folded = ?", folded),
        ("names WHERE folded = ?", folded),
        ("names WHERE instr(folded, ?)", folded),
    )
    for source, wanted in searches if folded else ():
        accounts = [row[0] for row in db.execute(f"SELECT account FROM {source}", (wanted,))]
        if len(accounts) > 1:
            merged = merges(db)
            players = list(dict.fromkeys(merged.get(account, account) for account in accounts))
            if len(players) > 1:
                raise _ambiguous(db, text, players)
        if accounts:
            return str(accounts[0])
    raise NotFoundError(f"{text}: no player goes by that. See `backpost player list`.")


def _ambiguous(db: sqlite3.Connection, text: str, players: list[str]) -> AmbiguousError:
    offered = [describe(db, player) for player in players[:_MOST_OFFERED]]
    offered.sort(key=lambda player: -player.games)
    lines = [f"{player.id}  {player.name} (games: {player.games:,})" for player in offered]
    if len(players) > _MOST_OFFERED:
        lines.append("...")
    return AmbiguousError(
        f"{text}: fits {len(players):,} players. Name one by their id:\n" + "\n".join(lines)
    )
