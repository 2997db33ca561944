"""A row for each player in each game, as in ballchasing's `players-games.csv`."""

from backpost.ratings.history import History
from backpost.ratings.readers.columns import appearances, dates, parse_result, rows_by_id
from backpost.ratings.series import DEFAULT_MODE, Game, Skipped, Team
from backpost.tables import DateOrder, Table

_NOT_STATS = frozenset(
    {"replay_id", "replay_title", "date", "won", "team", "opposing_team_name", "player"}
    | {"player_id", "car_id", "mode"}
)


def read_games(table: Table, date_order: DateOrder | None) -> History:
    table.require("won")
    rows_by_game = rows_by_id(table, "replay_id")
    team_names, modes = table.texts("team"), table.texts("mode")
    times, won = dates(table, date_order), table.convert("won", parse_result)
    players = appearances(table, [column for column in table.cells if column not in _NOT_STATS])

    def team(rows: list[int]) -> Team:
        return Team(tuple(players[row] for row in rows), max(team_names[row] for row in rows))

    games, skipped = [], []
    for game_id, rows in rows_by_game.items():
        winners, losers = ([row for row in rows if won[row] is flag] for flag in (True, False))
        date = min((date for row in rows if (date := times[row])), default=None)
        if date is None or not winners or not losers or len(winners + losers) < len(rows):
            skipped.append(Skipped(game_id, "no winner" if date else "no date"))
            continue
        # The export has no colours, so they go by the players' ids, never by the result.
        winning = team(winners)
        blue, orange = sorted([winning, team(losers)], key=lambda side: side.ids)
        mode = modes[rows[0]] or DEFAULT_MODE
        games.append(
            Game(game_id, date, blue, orange, "blue" if blue is winning else "orange", mode)
        )
    return History.of_games(games, table.name, skipped, table.warnings)
