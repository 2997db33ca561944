"""Which of a player's games a page is about, and their record in each playlist."""

import math
import sqlite3
from dataclasses import dataclass

from backpost.library.db import identities
from backpost.library.db.appearances import Appearance, MatchKind, PlayerGames
from backpost.library.league.counting import game_places, ruled_filter
from backpost.library.league.judging import GamePlace
from backpost.library.league.remembered import league_for
from backpost.library.league.rules import League
from backpost.library.results import MatchFilter, Record
from backpost.library.store import Library

# Averages cover the latest games. More would say little about how someone plays today.
AVERAGED_GAMES = 1000
_Z_95 = 1.96


@dataclass(frozen=True)
class PlaylistRecord(Record):
    """A player's real matches in one playlist at one team size.

    Their true chance of winning lies between `low_pct` and `high_pct`, 19 times in 20.
    """

    kind: MatchKind
    wins: int
    losses: int
    win_pct: float
    low_pct: float
    high_pct: float

    @property
    def games(self) -> int:
        """The wins and losses together."""
        return self.wins + self.losses


class ChosenGames:
    """A player's games that fit a filter, under the rulings of the league that it names.

    Attributes:
        player: Who they are.
        tag: The league that the filter names, or None.
        league: The rules that were applied, or None.
        played: The query for their games.
        totals: Counts of all those games, real or not.
        records: Their record in real matches, the most played playlist first.
    """

    def __init__(
        self,
        library: Library,
        db: sqlite3.Connection,
        who: str,
        where: MatchFilter,
        league: League | None = None,
    ) -> None:
        winners = {}
        if where.league:
            league = league or league_for(library, where)
            places = league_places(library, where.league, league)
            winners = {match_id: place.winner for match_id, place in places.items()}
            where = ruled_filter(library, where, league)
        self.tag, self.league, self._where = where.league, league, where
        self.player = identities.describe(db, identities.resolve(db, who))
        self.played = PlayerGames(db, self.player.accounts, where, winners)
        self.totals = self.played.totals()
        self.totals.sort(key=lambda t: (t.wins + t.losses, t.latest_at), reverse=True)
        self.records = tuple(
            _record(MatchKind(t.mode, t.team_size, t.playlist), t.wins, t.losses)
            for t in self.totals
            if t.wins or t.losses
        )

    @property
    def kind(self) -> MatchKind | None:
        """The kind of match that they have played most, or None if they have no real match.

        It is one playlist, unless the filter asks for a whole team size.
        """
        if not self.records:
            return None
        most = next((r for r in self.records if r.kind.mode), self.records[0]).kind
        if self._where.team_size and not self._where.playlist:
            return MatchKind(most.mode, most.team_size)
        return most

    def real(self, kind: MatchKind | None) -> list[Appearance]:
        """Return their latest real matches of one kind, the latest first."""
        return self.played.latest(AVERAGED_GAMES, only_real=True, kind=kind) if kind else []


def playlists(library: Library) -> list[str]:
    """Return the name of every playlist that a stored match is from."""
    with library.database.reading() as db:
        rows = db.execute("SELECT DISTINCT playlist FROM matches WHERE playlist IS NOT NULL")
        return sorted(row[0] for row in rows)


def league_places(library: Library, tag: str, league: League | None = None) -> dict[str, GamePlace]:
    """Return where each of a league's games stands. One with no rules gets the default ones."""
    where = MatchFilter(league=tag)
    return game_places(library, league or league_for(library, where) or League(), where)


def _record(kind: MatchKind, wins: int, losses: int) -> PlaylistRecord:
    """Wilson's interval is used, since it holds for a few games too."""
    games, z_squared = wins + losses, _Z_95**2
    centre = (wins + z_squared / 2) / (games + z_squared)
    reach = _Z_95 * math.sqrt(wins * losses / games + z_squared / 4) / (games + z_squared)
    shares = wins / games, max(0.0, centre - reach), centre + reach
    return PlaylistRecord(kind, wins, losses, *(round(100 * share, 1) for share in shares))
