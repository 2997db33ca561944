"""A ladder's series and its leaderboard, as Arrow tables and as a notebook shows them."""

from collections.abc import Iterator, Sequence
from typing import Any

from backpost.jsonable import Plain
from backpost.ratings.results import PlayerRank
from backpost.ratings.series import Series, Team, in_utc
from backpost.tables.arrow import arrow_table
from backpost.tables.columns import FLAG, INTEGER, NUMBER, TEXT, Column, column_values, section
from backpost.tables.notebook import html_note, html_table, html_view

_SHOWN_SERIES, _SHOWN_PLAYERS = 5, 20

_LEADERBOARD = section(
    "",
    "player",
    ("rank", INTEGER, "From 1, with provisional players last"),
    ("id", TEXT, "The player"),
    ("name", TEXT, "Their latest tag"),
    ("team", TEXT, "Their latest team"),
    ("region", TEXT, "Their latest region"),
    ("rating", NUMBER, "In Elo-like points"),
    ("uncertainty", NUMBER, "One standard deviation. Elo has none"),
    ("change", NUMBER, "Over the recent days; unknown for a newer player"),
    ("performance", NUMBER, "Their stat per game, where the ladder's average is 1"),
    ("series", INTEGER, "Series played"),
    ("wins", INTEGER, "Series won"),
    ("last_played", TEXT, "The day in UTC, in ISO 8601"),
    ("undecided", INTEGER, "Series that were drawn, or are not finished"),
    ("provisional", FLAG, "They have played too few series to be ranked with the others"),
)
_SERIES = (
    Column("series_id", TEXT, "The series, or the part of it between substitutions", "series.id"),
    Column("timestamp", TEXT, "A date with no zone is read as UTC", "date", is_timestamp=True),
    *section(
        "",
        "series",
        ("event", TEXT, "The event that it was part of"),
        ("region", TEXT, "Where it was played"),
        ("best_of", INTEGER, "The length agreed beforehand"),
    ),
    Column("player_id", TEXT, "The player", "player.id"),
    Column("player_name", TEXT, "Their tag in this series", "player.name"),
    *section(
        "",
        "side",
        ("team", TEXT, "blue or orange"),
        ("team_name", TEXT, "Their team's name"),
        ("won", FLAG, "Their side won"),
        ("games_won", INTEGER, "By their side"),
        ("games_lost", INTEGER, "By their side"),
    ),
)


def leaderboard_table(ranks: Sequence[PlayerRank]) -> Any:
    rows = [{"player": vars(rank)} for rank in ranks]
    return arrow_table(_LEADERBOARD, column_values(_LEADERBOARD, rows))


def series_table(series: Sequence[Series], stat_names: Sequence[str]) -> Any:
    # A stat is found by its place, as its name may hold anything.
    columns = _SERIES + tuple(
        Column(f"stat_{name}", NUMBER, "The player's total in the series", f"stats.{index}")
        for index, name in enumerate(stat_names)
    )
    rows = [row for played in series for row in _appearance_rows(played, stat_names)]
    return arrow_table(columns, column_values(columns, rows))


def _appearance_rows(played: Series, stat_names: Sequence[str]) -> Iterator[Plain]:
    about = {
        "id": played.id,
        "event": played.event or None,
        "region": played.region or None,
        "best_of": played.best_of,
    }
    date, games = in_utc(played.date).isoformat(), played.games or (None, None)
    for index, (colour, team) in enumerate((("blue", played.blue), ("orange", played.orange))):
        side = {
            "team": colour,
            "team_name": team.name or None,
            "won": played.winner == colour,
            "games_won": games[index],
            "games_lost": games[1 - index],
        }
        for player in team.players:
            yield {
                "series": about,
                "date": date,
                "side": side,
                "player": {"id": player.id, "name": player.name},
                "stats": [player.stats.get(name) for name in stat_names],
            }


def leaderboard_html(title: str, ranks: Sequence[PlayerRank]) -> str:
    headings = ("Rank", "Player", "Team", "Region", "Rating", "±", "Change", "Series", "Wins")
    rows = (
        (
            rank.rank,
            f"{rank.name} (provisional)" if rank.provisional else rank.name,
            *(rank.team, rank.region, rank.rating, rank.uncertainty, rank.change),
            *(rank.series, rank.wins),
        )
        for rank in ranks[:_SHOWN_PLAYERS]
    )
    note = (
        f"The first {min(len(ranks), _SHOWN_PLAYERS)} of {len(ranks):,} players. table() has all."
    )
    return html_view(title, html_table(headings, rows, digits=0), html_note(note))


def ladder_html(name: str, series: Sequence[Series]) -> str:
    rows = (
        (
            in_utc(played.date).date().isoformat(),
            played.event or None,
            *(_line_up(played.blue), _line_up(played.orange)),
            played.games and "{}-{}".format(*played.games),
            played.winner,
        )
        for played in series[-_SHOWN_SERIES:]
    )
    return html_view(
        f"{name}: {len(series):,} series",
        html_table(("Day", "Event", "Blue", "Orange", "Games", "Winner"), rows),
        html_note("These are the latest. table() has all, and Ratings(ladder) ranks the players."),
    )


def _line_up(team: Team) -> str:
    return team.name or ", ".join(player.name for player in team.players)
