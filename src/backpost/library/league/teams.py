"""Working out which team played on each side of a game.

Players decide it, never colours. A lobby's team names stay with the colours when the players
swap sides, so a name is used only where the players do not settle it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from backpost import series_rule
from backpost.library.labels import week_name
from backpost.library.league.games import Driver, LineUp, StoredGame
from backpost.library.league.rosters import account_in, registration
from backpost.library.league.rules import League, Registration
from backpost.library.results import EACH_SIDE_AND_THE_OTHER, SIDES, Side
from backpost.text import fold

Pairing = dict[Side, str | None]  # the team on each side, or None where no team fits

_PLACEHOLDER = re.compile(r"(team )?(blue|orange|home|away|[12ab])( team)?")
_SPREADSHEET_DIGITS = 15  # a spreadsheet turns the later digits of a Steam id to zeros


class Rosters:
    """A league's rosters, tied to the accounts that have played."""

    def __init__(
        self,
        league: League,
        games: Sequence[StoredGame],
        merged: Mapping[str, str],
        aliases: Mapping[str, str],
    ) -> None:
        self.league = league
        self._places: dict[str, list[tuple[str, Registration]]] = defaultdict(list)
        self._owners: dict[tuple[str, Registration], str] = {}
        self._listed_names: dict[tuple[str, str], str] = {}
        by_id: dict[str, set[str]] = defaultdict(set)
        by_name: dict[str, set[str]] = defaultdict(set)
        drivers = (driver for game in games for side in SIDES for driver in game.sides[side].people)
        seen = {(driver.player, driver.account, driver.name) for driver in drivers}
        seen |= {(player, account, "") for account, player in merged.items()}
        for player, account, name in seen:
            number = account.partition(":")[2]
            for key in (account, player, number, player.partition(":")[2]):
                by_id[key].add(player)
            by_name[fold(name)].add(player)
            if number.isdecimal():
                by_id[_as_rounded(number, name)].add(player)
        for alias, account in aliases.items():
            by_name[alias] = {merged.get(account, account)}
        entries = [(team.name, entry) for team in league.teams for entry in team.roster]
        self._with_roster = {team for team, _ in entries}
        for late in league.registrations:
            texts = [late.player, late.id] if late.id else [late.player]
            team = league.team_called(late.team) or late.team
            entries += [(team, new) for new in registration(texts, late.from_week, late.to_week)]
        self._by_id, self._by_name = by_id, by_name
        self._by_listed_name: dict[str, set[str]] = defaultdict(set)
        for team, entry in entries:
            self._listed_names |= {(team, fold(name)): name for name in entry.names}
            if entry.account:
                rounded = (by_id[f"{entry.account} {fold(name)}"] for name in entry.names)
                for player in by_id[entry.account].union(*rounded):
                    self._places[player].append((team, entry))
                for name in entry.names:
                    self._by_listed_name[fold(name)] |= by_id[entry.account]
        known_by_id = set(self._places)
        for team, entry in entries:
            if not entry.account:
                named = {player for name in entry.names for player in by_name[fold(name)]}
                for player in named - known_by_id:
                    self._places[player].append((team, entry))

    def players_called(self, text: str) -> set[str]:
        """Return the players that an id or a name stands for. A roster's ids settle a name."""
        if account := account_in(text):
            return self._by_id[account]
        return self._by_listed_name.get(fold(text), self._by_name[fold(text)])

    def teams_of(self, player: str, week: str | None) -> set[str]:
        """Return the teams that this player is registered for in this week."""
        return {team for team, entry in self._places.get(player, ()) if entry.covers(week)}

    def are_strangers(self, side: LineUp, team: str, week: str | None) -> bool:
        """Return whether the team has a roster, and nobody on this side fits a place on it.

        A namesake fits a place that is given by name, whichever account played in it first.
        """
        fitting = (team in self.teams_of(driver.player, week) for driver in side.people)
        return team in self._with_roster and not any(fitting)

    def pairing(self, game: StoredGame) -> Pairing:
        """Give each side to the team with most players on it. The lobby's name breaks a tie."""
        candidates = {side: self._candidates(game.sides[side], game.week) for side in SIDES}
        pairing: Pairing = {}
        for side, other in EACH_SIDE_AND_THE_OTHER:
            taken = candidates[other] if len(candidates[other]) == 1 else set()
            choices = candidates[side] - taken or candidates[side]
            named = self.league.team_called(game.sides[side].name)
            if len(choices) == 1:
                pairing[side] = min(choices)
            else:
                fits = named in choices or (not choices and named not in taken)
                pairing[side] = named if fits else None
        return pairing

    def _candidates(self, side: LineUp, week: str | None) -> set[str]:
        counts = Counter(
            team for driver in side.people for team in self.teams_of(driver.player, week)
        )
        most = max(counts.values(), default=0)
        return {team for team, count in counts.items() if count == most}

    def unregistered(
        self, side: LineUp, team: str, week: str | None
    ) -> Iterator[tuple[Driver, str]]:
        """Yield each player on this side who is not registered for the team, with the reason.

        Call this in playing order, because a place that a roster gives by name belongs to the
        first account that played in it.
        """
        if team not in self._with_roster:
            return
        for driver in side.people:
            places = [place for place in self._places.get(driver.player, ()) if place[0] == team]
            current = [place for place in places if place[1].covers(week)]
            if any(
                place[1].account or self._owners.setdefault(place, driver.player) == driver.player
                for place in current
            ):
                continue
            if places and not current:
                yield driver, f"Not on the roster of {team} in {week_name(week)}."
            elif listed := self._listed_names.get((team, fold(driver.name))):
                yield driver, f"The roster's {listed} is another account."
            elif others := self.teams_of(driver.player, week) - {team}:
                yield driver, f"Registered for {' and '.join(sorted(others))}."
            else:
                yield driver, "On no roster."


def _as_rounded(number: str, name: str) -> str:
    """Return an id as a spreadsheet rounds it, with the name, since rounded ids can coincide."""
    return f"{number[:_SPREADSHEET_DIGITS].ljust(len(number), '0')} {fold(name)}"


@dataclass(eq=False)
class _InferredTeam:
    """A team that is known only from its games."""

    first_players: tuple[str, ...]
    names: Counter[str] = field(default_factory=Counter)
    last_game: tuple[int, "_InferredTeam | None"] = (0, None)  # when, and against whom


def infer_teams(league: League, games: Sequence[StoredGame]) -> list[Pairing]:
    """Give each side to the team that most of its players last played for. No roster is needed."""
    inference = _Inference(league)
    teams = [inference.pairing(game) for game in games]
    names: dict[_InferredTeam, str] = {}
    used: Counter[str] = Counter()
    for team in dict.fromkeys(team for pair in teams for team in pair.values() if team):
        name = team.names.most_common(1)[0][0] if team.names else " + ".join(team.first_players)
        used[fold(name)] += 1
        names[team] = name if used[fold(name)] == 1 else f"{name} ({used[fold(name)]})"
    return [{side: names[team] if team else None for side, team in pair.items()} for pair in teams]


class _Inference:
    """Follows players from game to game, in playing order, to tell which team is which."""

    def __init__(self, league: League) -> None:
        self.league = league
        self.team_of: dict[str, _InferredTeam] = {}
        self.called: dict[str, _InferredTeam] = {}

    def pairing(self, game: StoredGame) -> dict[Side, _InferredTeam | None]:
        counts = {side: self._last_teams(line_up) for side, line_up in game.sides.items()}
        found: dict[Side, _InferredTeam | None] = dict.fromkeys(SIDES)
        # The side with more players from one team goes first, and that team is then ruled out.
        first, second = sorted(SIDES, key=lambda side: -max(counts[side].values(), default=0))
        for side, other in ((first, second), (second, first)):
            if game.sides[side].people:
                counts[side].pop(found[other], None)  # type: ignore[arg-type]
                found[side] = self._team(game, side, counts[side], found[other], counts[other])
        for side, other in ((first, second), (second, first)):
            if team := found[side]:
                team.last_game = game.at, found[other]
                self._remember(team, game.sides[side])
        return found

    def _last_teams(self, line_up: LineUp) -> Counter[_InferredTeam]:
        players = (driver.player for driver in line_up.people)
        return Counter(self.team_of[player] for player in players if player in self.team_of)

    def _team(
        self,
        game: StoredGame,
        side: Side,
        counts: Counter[_InferredTeam],
        taken: _InferredTeam | None,
        opponents: Counter[_InferredTeam],
    ) -> _InferredTeam:
        line_up = game.sides[side]
        name = self._name(line_up)
        named = self.called.get(fold(name or ""))
        size = min(len(line_up.people), game.team_size or len(line_up.people))
        if named and counts[named]:
            return named
        for team, count in counts.most_common():
            when, against = team.last_game
            same_series = series_rule.follows(game.at - when, self.league.series_gap_min)
            if count > size / 2 or (same_series and against in (taken, *opponents)):
                return team
        if named and named is not taken and not opponents[named]:
            return named
        return _InferredTeam(
            tuple(sorted((driver.name for driver in line_up.people[:size]), key=fold))
        )

    def _name(self, line_up: LineUp) -> str | None:
        name = (line_up.name or "").strip()
        listed = self.league.team_called(name)
        return listed or (None if _PLACEHOLDER.fullmatch(fold(name)) else name or None)

    def _remember(self, team: _InferredTeam, line_up: LineUp) -> None:
        name = self._name(line_up)
        if name and self.called.setdefault(fold(name), team) is team:
            team.names[name] += 1
        self.team_of |= {driver.player: team for driver in line_up.people}
