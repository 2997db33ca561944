"""Listing players, and telling the library who is who."""

import sqlite3
from dataclasses import dataclass, replace

from backpost.library.db import identities
from backpost.library.db.database import change_setting, note_change
from backpost.library.db.identities import ME, LibraryPlayer
from backpost.library.db.listing import within_range
from backpost.library.errors import NotFoundError, RefusedError
from backpost.library.league.remembered import rules_for
from backpost.library.league.season import Season
from backpost.library.results import MatchFilter, Record
from backpost.library.store import Library
from backpost.text import fold, storable


@dataclass(frozen=True)
class PlayerList(Record):
    """Some of the players that fit a search. `total` counts all that fit."""

    players: tuple[LibraryPlayer, ...]
    total: int
    offset: int
    limit: int


def list_players(
    library: Library,
    search: str | None = None,
    *,
    limit: int = 50,
    offset: int = 0,
    league: str | None = None,
) -> PlayerList:
    """List people, those with most games first.

    `search` is part of any name or alias. With a `league`, only the games that it counts do.
    """
    limit, offset = within_range(limit, offset)
    wanted = fold(search or "")
    player = "coalesce((SELECT player FROM merges WHERE merges.account = named.account), account)"
    with library.database.reading() as db:
        # Grouping by account follows the table's order; only the few merged ones need sorting.
        everyone = """
            SELECT account AS id, sum(games) AS games FROM names
            WHERE account NOT IN (SELECT account FROM merges UNION SELECT player FROM merges)
            GROUP BY account
            UNION ALL
            SELECT player, sum(games) FROM (
                SELECT account, player FROM merges UNION SELECT player, player FROM merges
            ) CROSS JOIN names USING (account) GROUP BY player
        """
        values: dict[str, object] = {"wanted": wanted, "limit": limit, "offset": offset}
        if league:
            everyone = f"""
                SELECT {player} AS id, count(*) AS games FROM appearances AS named
                WHERE played AND NOT is_ai AND match IN (
                    SELECT number FROM matches
                    WHERE matches.id IN (SELECT value FROM json_each(:counted))
                ) GROUP BY 1
            """
            where = MatchFilter(league=league)
            places = Season(db, rules_for(library, where), where).places.values()
            values["counted"] = identities.as_list(each.match_id for each in places if each.counts)
        fitting = f""":wanted = '' OR id IN (
            SELECT {player} FROM names AS named WHERE instr(folded, :wanted) OR account = :wanted
            UNION SELECT {player} FROM aliases AS named WHERE instr(folded, :wanted)
        )"""
        source = f"FROM ({everyone}) WHERE {fitting}"
        total = db.execute(f"SELECT count(*) {source}", values).fetchone()[0]
        rows = db.execute(
            f"SELECT id, games {source} ORDER BY games DESC, id LIMIT :limit OFFSET :offset",
            values,
        ).fetchall()
        players = (replace(identities.describe(db, who), games=games) for who, games in rows)
        return PlayerList(tuple(players), total, offset, limit)


def find_player(library: Library, who: str) -> LibraryPlayer:
    """Return the player meant by "me", an account id, an alias, a name or part of one."""
    with library.database.reading() as db:
        return identities.describe(db, identities.resolve(db, who))


def set_me(library: Library, who: str) -> LibraryPlayer:
    """Make "me" stand for this player."""
    with library.database.writing() as db:
        change_setting(db, ME, identities.resolve_account(db, who))
        note_change(db)
        return identities.describe(db, identities.resolve(db, ME))


def add_alias(library: Library, who: str, alias: str) -> LibraryPlayer:
    """Give a player another name to be found by, in commands and in rosters."""
    folded = fold(alias)
    if folded in ("", ME):
        raise RefusedError(f'"{alias}" cannot be an alias. Choose another.')
    with library.database.writing() as db:
        account = identities.resolve_account(db, who)
        player = identities.main_account(db, account)
        holder = db.execute("SELECT account FROM aliases WHERE folded = ?", (folded,)).fetchone()
        if holder and (other := identities.main_account(db, holder[0])) != player:
            name = identities.describe(db, other).name
            raise RefusedError(f"{alias}: is already an alias of {name}. Remove that one first.")
        row = folded, storable(alias).strip(), account
        db.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)", row)
        note_change(db)
        return identities.describe(db, player)


def remove_alias(library: Library, alias: str) -> None:
    """Take an alias away from whoever has it."""
    with library.database.writing() as db:
        if not db.execute("DELETE FROM aliases WHERE folded = ?", (fold(alias),)).rowcount:
            raise NotFoundError(f"{alias}: is nobody's alias.")
        note_change(db)


def merge_players(library: Library, main: str, other: str) -> LibraryPlayer:
    """Treat two players as one person, known by the first's id. `unmerge_account` undoes it."""
    with library.database.writing() as db:
        player = identities.resolve(db, main)
        absorb(db, player, identities.resolve(db, other))
        return identities.describe(db, player)


def absorb(db: sqlite3.Connection, player: str, absorbed: str) -> None:
    """Merge one player into another, both given by their main accounts."""
    if player != absorbed:
        _refuse_if_they_met(db, player, absorbed)
        db.execute("UPDATE merges SET player = ? WHERE player = ?", (player, absorbed))
        db.execute("INSERT INTO merges VALUES (?, ?)", (absorbed, player))
        note_change(db)


def _refuse_if_they_met(db: sqlite3.Connection, first: str, second: str) -> None:
    played = f"SELECT match FROM appearances WHERE played AND account {identities.IN_LIST}"
    both = db.execute(
        f"SELECT id FROM matches WHERE number IN ({played} INTERSECT {played})",
        [identities.as_list(identities.accounts_of(db, player)) for player in (first, second)],
    ).fetchone()
    if both:
        names = " and ".join(identities.describe(db, player).name for player in (first, second))
        raise RefusedError(f"{names} both played in match {both[0]}, so they are two people.")


def unmerge_account(library: Library, account: str) -> LibraryPlayer:
    """Make one of a player's accounts a player of its own again."""
    with library.database.writing() as db:
        found = identities.resolve_account(db, account)
        accounts = identities.accounts_of(db, identities.main_account(db, found))
        if len(accounts) == 1:
            raise RefusedError(f"{account}: is not merged with any other account.")
        identities.separate(db, accounts[0], [found])
        return identities.describe(db, found)
