"""Which of a player's games a page is about, and their record in each playlist."""

import math
import sqlite3
from dataclasses import dataclass
from functools import cached_property

from backpost.library.db import identities
from backpost.library.db.appearances import Appearance, MatchKind, PlayerGames, Totals
from backpost.library.findings import Findings
from backpost.library.league.remembered import league_for, names_a_league
from backpost.library.league.rules import League
from backpost.library.league.season import Season
from backpost.library.results import MatchFilter, Record, Side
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

    With or without a league, a game that is held for review is neither won nor lost.

    Attributes:
        player: Who they are.
        tag: The league that the filter names, or None.
        league: The rules that were applied, or None.
        played: The query for their games.
    """

    def __init__(
        self,
        library: Library,
        db: sqlite3.Connection,
        who: str,
        where: MatchFilter,
        league: League | None = None,
    ) -> None:
        self.library, self.db, self.tag = library, db, where.league
        self.player = identities.describe(db, identities.resolve(db, who))
        winners: dict[str, Side | None]
        if names_a_league(where, league):
            league = league or league_for(library, where)
            season = Season(db, league or League(), where)
            winners = {match_id: place.winner for match_id, place in season.places.items()}
            where = season.unstruck() if league else where
        else:
            winners = dict.fromkeys(Findings(db, where).held())
        self.league, self._where = league, where
        self.played = PlayerGames(db, self.player.accounts, where, winners)

    @cached_property
    def totals(self) -> list[Totals]:
        """Counts of all their games, real or not, the playlist with most real matches first."""
        totals = self.played.totals()
        return sorted(
            totals, key=lambda each: (each.wins + each.losses, each.latest_at), reverse=True
        )

    @cached_property
    def records(self) -> tuple[PlaylistRecord, ...]:
        """Their record in real matches, the most played playlist first."""
        return tuple(_record(total) for total in self.totals if total.wins or total.losses)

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


def _record(total: Totals) -> PlaylistRecord:
    """Wilson's interval is used, since it holds for a few games too."""
    kind = MatchKind(total.mode, total.team_size, total.playlist)
    wins, losses = total.wins, total.losses
    games, z_squared = wins + losses, _Z_95**2
    centre = (wins + z_squared / 2) / (games + z_squared)
    reach = _Z_95 * math.sqrt(wins * losses / games + z_squared / 4) / (games + z_squared)
    shares = wins / games, max(0.0, centre - reach), centre + reach
    return PlaylistRecord(kind, wins, losses, *(round(100 * share, 1) for share in shares))
