"""Groups single games into series by `series_rule`, and a series into the parts that are rated."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from backpost import series_rule
from backpost.ratings.series import (
    MAX_TEAM_SIZE,
    Appearance,
    Game,
    Series,
    Side,
    Skipped,
    Team,
    in_utc,
    reason_to_skip,
)

_OTHER_SIDE: dict[Side | None, Side] = {"blue": "orange", "orange": "blue"}
_SECOND_COPY = "a second copy of a game"


@dataclass
class Run:
    """The games of one series in playing order, each turned so that the same team is blue."""

    games: list[Game] = field(default_factory=list)
    wins: tuple[int, int] = (0, 0)

    def add(self, game: Game) -> None:
        if self.games and _is_turned(self.games[-1], game):
            winner = _OTHER_SIDE.get(game.winner)
            game = replace(game, blue=game.orange, orange=game.blue, winner=winner)
        self.games.append(game)
        blue, orange = self.wins
        self.wins = blue + (game.winner == "blue"), orange + (game.winner == "orange")

    def takes(self, game: Game, gap_min: float) -> bool:
        """Return whether a later game goes on with this series."""
        last = self.games[-1]
        wait_s = (in_utc(game.date) - in_utc(last.date)).total_seconds()
        if not same_teams(last, game):
            return False
        if game.number and last.number:
            # Sheets mix up the order of numbers, so only one that comes again starts a series.
            is_new = game.number == 1 or any(game.number == g.number for g in self.games)
            is_next = game.number == last.number + 1
            return not is_new and series_rule.follows(wait_s, gap_min, resumable=is_next)
        is_over = series_rule.is_over(self.wins, len(self.games), last.best_of)
        return not is_over and series_rule.follows(wait_s, gap_min)


def group_games(
    games: Iterable[Game],
    *,
    distinct: bool = False,
    result_only: Mapping[str, str] | None = None,
    series_winners: Mapping[str, Side | None] | None = None,
) -> tuple[list[Series], list[Skipped]]:
    """Return the series to rate, and the games whose stats are not used.

    A game that has a winner counts towards its series even if its players cannot be rated.

    Args:
        games: The games, in any order.
        distinct: Whether no game is a copy. Otherwise one that repeats a scoreboard is left out.
        result_only: The reason why a game's players must not be rated, by the game's id.
        series_winners: By a game's id, the side that won its series, where a league decides that.
    """
    skipped, counted = [], []
    seen: set[Hashable] = set()
    for game in in_playing_order(games):
        flaw = (result_only or {}).get(game.id) or reason_to_skip(game)
        if flaw:
            skipped.append(Skipped(game.id, flaw))
        if seen & (marks := set() if distinct else _identities(game)):
            skipped += [] if flaw else [Skipped(game.id, _SECOND_COPY)]
        elif game.winner in _OTHER_SIDE:
            seen |= marks
            counted.append(game)
    unrated = {game.id for game in skipped if game.reason != _SECOND_COPY}
    series = []
    for run in find_runs(counted):
        winner = (series_winners or {}).get(run.games[0].id, _leader(run.wins))
        series += _rated_parts(run.games, unrated, winner)
    return series, skipped


def in_playing_order(games: Iterable[Game]) -> list[Game]:
    # By length first, so that id 9 comes before id 10.
    return sorted(games, key=lambda g: (in_utc(g.date), g.number or 0, len(g.id), g.id))


def find_runs(games: Iterable[Game], gap_min: float = series_rule.GAP_MIN) -> list[Run]:
    """Group games, given in playing order. Those with one `series_id` always stay together."""
    runs = []
    latest: dict[Hashable, Run] = {}
    for game in games:
        keys = [game.series_id] if game.series_id else _meetings(game)
        earlier = (latest[key] for key in keys if key in latest)
        run = next((run for run in earlier if game.series_id or run.takes(game, gap_min)), None)
        if run is None:
            runs.append(run := Run())
        run.add(game)
        latest |= dict.fromkeys(keys, run)
    return runs


def _meetings(game: Game) -> Sequence[Hashable]:
    """Return a key for each pair of opponents. Two games of one series share at least one."""
    pairs = product(game.blue.ids[:MAX_TEAM_SIZE], game.orange.ids[:MAX_TEAM_SIZE])
    return [(min(pair), max(pair), game.mode, game.event) for pair in pairs]


def _kept(earlier: Game, team: Team) -> int:
    """Return how many more of a team's players were blue than orange in an earlier game."""
    ids = {player.id for player in team.players}
    return len(ids.intersection(earlier.blue.ids)) - len(ids.intersection(earlier.orange.ids))


def same_teams(earlier: Game, game: Game) -> bool:
    """Return whether each side is mostly a different one of an earlier game's, newcomers apart."""
    return _kept(earlier, game.blue) * _kept(earlier, game.orange) < 0


def _is_turned(earlier: Game, game: Game) -> bool:
    lead = _kept(earlier, game.blue) - _kept(earlier, game.orange)
    return lead < 0 if lead else game.blue.name == earlier.orange.name != earlier.blue.name


def _identities(game: Game) -> set[Hashable]:
    """Return the keys by which a copy of this game is known.

    Two players' uploads of one game have different ids and clocks, but the same scoreboard.
    """
    scores = frozenset(
        (p.id, p.stats.get("score")) for p in game.blue.players + game.orange.players
    )
    # The two scores of a duel can repeat by chance, so there the clock must agree too.
    when = game.date if len(game.blue.players) == 1 else None
    is_known = all(score for _, score in scores)
    return {game.id, (scores, when, game.number)} if is_known else {game.id}


def _leader(wins: tuple[int, int]) -> Side | None:
    return None if wins[0] == wins[1] else "blue" if wins[0] > wins[1] else "orange"


def _rated_parts(games: list[Game], unrated: set[str], winner: Side | None) -> list[Series]:
    """Return a part for each pair of line-ups, so that only those who played a game answer for it.

    An unrated game adds its result to the part before it. A part that ends level has no winner
    for a model to learn from, so each of its games stands alone.
    """
    current = next((game for game in games if game.id not in unrated), None)
    if current is None:
        return []
    by_line_ups = defaultdict(list)
    for game in games:
        current = current if game.id in unrated else game
        by_line_ups[current.blue.ids, current.orange.ids, current.mode].append(game)
    parts = []
    for some in by_line_ups.values():
        rated = [game for game in some if game.id not in unrated]
        part = _as_series(some, rated)
        parts += [part] if part.winner else [_as_series([game], [game]) for game in rated]
    if len(parts) == 1 and parts[0].winner == winner:
        return parts
    return [replace(part, part_of=games[0].id, series_winner=winner) for part in parts]


def _as_series(games: list[Game], rated: list[Game]) -> Series:
    first = games[0]
    blue_wins = sum(game.winner == "blue" for game in games)
    wins = blue_wins, len(games) - blue_wins
    return Series(
        id=first.id,
        date=first.date,
        blue=_totals([game.blue for game in rated]),
        orange=_totals([game.orange for game in rated]),
        winner=_leader(wins),
        games=wins,
        mode=first.mode,
        region=first.region,
        event=first.event,
        best_of=first.best_of,
        games_with_stats=len(rated) if len(rated) < len(games) else None,
    )


def _totals(teams: list[Team]) -> Team:
    """Add up each player's stats over the games. A stat that any game lacks has no total."""
    by_player = defaultdict(list)
    for team in teams:
        for player in team.players:
            by_player[player.id].append(player)
    players = []
    for games in by_player.values():
        known = [stat for stat in games[0].stats if all(stat in game.stats for game in games)]
        totals = {stat: sum(game.stats[stat] for game in games) for stat in known}
        players.append(Appearance(games[-1].id, games[-1].name, totals))
    return Team(tuple(players), next((team.name for team in teams if team.name), ""))
