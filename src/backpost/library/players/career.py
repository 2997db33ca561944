"""One player's page: history, trends, wins against losses, rating and pooled bot evidence."""

import sqlite3
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from backpost.fairplay.bots.assessment import PlayerBot
from backpost.fairplay.bots.pooling import PooledBot, pool_evidence
from backpost.library.db import listing
from backpost.library.db.appearances import Appearance, MatchKind
from backpost.library.db.identities import LibraryPlayer
from backpost.library.db.reports import typed
from backpost.library.league.rules import League
from backpost.library.players.form import recent_count, trend_runs
from backpost.library.players.games import ChosenGames, PlaylistRecord
from backpost.library.players.rating import LadderRating, player_ratings
from backpost.library.results import EVERY_MATCH, MatchEntry, MatchFilter, Record, Side
from backpost.library.store import Library
from backpost.report.figures import Figure, player_figures

# The figures that a player's page and a comparison show, by their keys in the catalogue.
SHOWN_FIGURES = (
    *("scoreboard.score", "scoreboard.goals", "scoreboard.assists", "scoreboard.saves"),
    *("scoreboard.shots", "demos.inflicted", "demos.taken", "touches.count", "awards.clears"),
    *("awards.centres", "awards.epic_saves", "touches.passes", "touches.turnovers"),
    *("touches.aerials", "boost.average_pct", "boost.zero_pct", "boost.consumed_per_min"),
    *("boost.big_pads", "boost.small_pads", "movement.average_speed_uups"),
    *("movement.supersonic_s", "positioning.defensive_third_pct", "positioning.behind_ball_pct"),
    *("rotation.chase_pct", "rotation.back_post_pct", "ping.average_ms", "ping.highest_ms"),
    *("value.xg", "value.threat_added"),
)
POOLED_GAMES = 200
_AVERAGE_DECIMALS = 3

Result = Literal["win", "loss"]
FiguresByName = dict[str, float | None]


@dataclass(frozen=True)
class PlayedGame(Record):
    """A player's part in one match. `figures` is keyed by `FigureSummary.name`."""

    match: MatchEntry
    name: str
    team: Side
    result: Result | None  # None unless it was a real match that has a result
    played_s: float | None
    assessment: str | None
    figures: FiguresByName


@dataclass(frozen=True)
class FigureSummary(Record):
    """One figure over a player's games. A value is None if none of its games knows the figure.

    Counts, such as goals, are averages per game. Rates are weighted by time played, and the
    highest ping is the highest in any of the games.
    """

    name: str
    label: str
    digits: int  # the decimals worth showing
    average: float | None
    in_wins: float | None
    in_losses: float | None
    recent: float | None  # over the page's latest `recent_games`
    earlier: float | None  # over the games before those


@dataclass(frozen=True)
class TrendPoint(Record):
    """A run of consecutive games. `figures` holds their averages by `FigureSummary.name`."""

    started_at: str | None  # of its last game
    games: int
    wins: int
    figures: FiguresByName


@dataclass(frozen=True)
class PlayerPage(Record):
    """A player's record, averages, trend, latest games, ratings and bot evidence."""

    player: LibraryPlayer
    games: int  # all that fit the filter, as `history` lists them
    wins: int  # in real matches only, as are `losses`
    losses: int
    averaged_games: int  # how many of the latest real matches of `kind` `figures` and `trend` cover
    recent_games: int  # 0 if there are too few games to speak of a trend
    figures: tuple[FigureSummary, ...]
    trend: tuple[TrendPoint, ...]  # the earliest first
    history: tuple[PlayedGame, ...]  # the latest first
    ratings: tuple[LadderRating, ...]  # over the filter's league, or else the whole library
    ratings_current: bool  # false in a large library until `update_ratings` has run
    bot: PooledBot  # over the latest POOLED_GAMES, and any earlier that were flagged
    _: KW_ONLY
    kind: MatchKind | None = None  # the most played; None if there is no real match
    records: tuple[PlaylistRecord, ...] = ()  # the most played first


def player_page(
    library: Library,
    who: str,
    where: MatchFilter = EVERY_MATCH,
    *,
    limit: int = 20,
    offset: int = 0,
    league: League | None = None,
) -> PlayerPage:
    """Return a player's record, averages, trend, latest games, ratings and bot evidence.

    Averages and the trend cover real matches of one kind: the playlist that they have played most
    among those that fit `where` or, if `where` gives a team size and no playlist, all of that size.

    Args:
        library: The library to read.
        who: A name, part of one, an alias, an account id or "me".
        where: The matches to count. With a league, its rulings apply and ratings cover just that
            league. Otherwise ratings cover the whole library.
        limit: The most games to put in `history`.
        offset: How many of the latest games `history` skips.
        league: The league's rules, in place of those that the library has for `where.league`.

    Raises:
        NotFoundError: Nobody goes by `who`.
        AmbiguousError: Several players do.

    Example:
        >>> with Library() as library:
        ...     _ = library.import_files(SAMPLE_REPLAY)
        ...     player = library.matches().matches[0].blue.players[0]
        ...     player_page(library, player.id).games
        1
    """
    with library.database.reading() as db:
        chosen = ChosenGames(library, db, who, where, league)
        return page_of(chosen, chosen.real(chosen.kind), limit, offset)


def page_of(
    chosen: ChosenGames, averaged: list[Appearance], limit: int = 0, offset: int = 0
) -> PlayerPage:
    """Build a player's page, with its averages and trend over the `averaged` games."""
    db, recent = chosen.db, recent_count(averaged)
    ratings, ratings_current = player_ratings(
        chosen.library, chosen.player.id, chosen.tag, chosen.league
    )
    return PlayerPage(
        player=chosen.player,
        games=sum(total.games for total in chosen.totals),
        wins=sum(record.wins for record in chosen.records),
        losses=sum(record.losses for record in chosen.records),
        averaged_games=len(averaged),
        recent_games=recent,
        figures=_summaries(averaged, recent),
        trend=_trend(db, averaged),
        history=_history(db, chosen.played.latest(*listing.within_range(limit, offset))),
        ratings=ratings,
        ratings_current=ratings_current,
        bot=_pooled_evidence(chosen),
        kind=chosen.kind,
        records=chosen.records,
    )


def shown_figures() -> list[Figure]:
    """Return the catalogue's entries for `SHOWN_FIGURES`."""
    return [player_figures()[key] for key in SHOWN_FIGURES]


def rounded(value: float | None) -> float | None:
    """Round an average or a total to the decimals that JSON gives."""
    return None if value is None else round(value, _AVERAGE_DECIMALS)


def _per_game(games: Sequence[Appearance]) -> FiguresByName:
    values = [game.figures for game in games]
    return {figure.name: rounded(figure.per_game(values)) for figure in shown_figures()}


def _summaries(games: list[Appearance], recent: int) -> tuple[FigureSummary, ...]:
    averages = {
        "average": _per_game(games),
        "in_wins": _per_game([game for game in games if game.won]),
        "in_losses": _per_game([game for game in games if game.won is False]),
        "recent": _per_game(games[:recent]),
        "earlier": _per_game(games[recent:] if recent else []),
    }
    return tuple(
        FigureSummary(
            name=figure.name,
            label=figure.heading,
            digits=figure.average_digits,
            **{field: values[figure.name] for field, values in averages.items()},
        )
        for figure in shown_figures()
    )


def _trend(db: sqlite3.Connection, games: list[Appearance]) -> tuple[TrendPoint, ...]:
    runs = trend_runs(games)
    last_matches = listing.entries(db, [run[-1].match for run in runs])
    return tuple(
        TrendPoint(
            started_at=last_match.started_at,
            games=len(run),
            wins=sum(bool(game.won) for game in run),
            figures=_per_game(run),
        )
        for run, last_match in zip(runs, last_matches, strict=True)
    )


def _history(db: sqlite3.Connection, games: list[Appearance]) -> tuple[PlayedGame, ...]:
    matches = listing.entries(db, [game.match for game in games])
    results: dict[bool | None, Result] = {True: "win", False: "loss"}
    return tuple(
        PlayedGame(
            match=match,
            name=game.name,
            team=game.team,
            result=results.get(game.won),
            played_s=game.figures["played_s"],
            assessment=game.assessment,
            figures={figure.name: game.figures[figure.key] for figure in shown_figures()},
        )
        for game, match in zip(games, matches, strict=True)
    )


def _pooled_evidence(chosen: ChosenGames) -> PooledBot:
    stored = chosen.played.bot_evidence(POOLED_GAMES, sum(total.flagged for total in chosen.totals))
    return pool_evidence(typed(PlayerBot, evidence) for evidence in stored)
