"""Which team each side of a game was.

Players decide it, never colours. A lobby's team names stay with the colours when the players
swap sides, so a name only settles what the players leave open.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from backpost.library.league.games import Driver, LineUp, StoredGame
from backpost.library.league.rules import League, Registration
from backpost.library.results import SIDES, Side
from backpost.text import fold

Pairing = dict[Side, str | None]

_PLACEHOLDER = re.compile(r"(team )?(blue|orange|home|away|[12ab])( team)?")
_SPREADSHEET_DIGITS = 15  # it keeps no more, and turns the rest of a Steam id to zeros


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
        seen = {one[:3] for game in games for side in game.sides.values() for one in side.people}
        for player, account, name in seen | {(p, a, "") for a, p in merged.items()}:
            number = account.partition(":")[2]
            for key in (account, player, number, player.partition(":")[2]):
                by_id[key].add(player)
            by_name[fold(name)].add(player)
            if number.isdecimal():
                by_id[_as_rounded(number, name)].add(player)
        for alias, account in aliases.items():
            by_name[alias] = {merged.get(account, account)}
        entries = [(team.name, entry) for team in league.teams for entry in team.roster]
        for team, entry in entries:
            self._listed_names |= {(team, fold(name)): name for name in entry.names}
            if entry.account:
                rounded = (by_id[f"{entry.account} {fold(name)}"] for name in entry.names)
                for player in by_id[entry.account].union(*rounded):
                    self._places[player].append((team, entry))
        known_by_id = set(self._places)
        for team, entry in entries:
            named = set[str]().union(*(by_name[fold(name)] for name in entry.names))
            for player in () if entry.account else named - known_by_id:
                self._places[player].append((team, entry))

    def teams_of(self, player: str, week: str | None) -> set[str]:
        return {team for team, entry in self._places.get(player, ()) if entry.covers(week)}

    def pairing(self, game: StoredGame) -> Pairing:
        """The team with most of its players on a side. Where that is level, the lobby's name."""
        candidates = {side: self._candidates(game.sides[side], game.week) for side in SIDES}
        pairing: Pairing = {}
        for side, other in zip(SIDES, SIDES[::-1], strict=True):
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
        counts = Counter(team for one in side.people for team in self.teams_of(one.player, week))
        most = max(counts.values(), default=0)
        return {team for team, count in counts.items() if count == most}

    def unregistered(self, game: StoredGame, side: Side, team: str) -> Iterator[tuple[Driver, str]]:
        """Those not registered for the team, and why. Call in playing order.

        A place held by name belongs to the first account that played in it.
        """
        if not any(one.roster for one in self.league.teams if one.name == team):
            return
        for driver in game.sides[side].people:
            places = [(t, entry) for t, entry in self._places.get(driver.player, ()) if t == team]
            current = [place for place in places if place[1].covers(game.week)]
            if any(
                place[1].account or self._owners.setdefault(place, driver.player) == driver.player
                for place in current
            ):
                continue
            if places and not current:
                yield driver, f"Not on the roster of {team} in week {game.week}."
            elif listed := self._listed_names.get((team, fold(driver.name))):
                yield driver, f"The roster's {listed} is another account."
            elif others := self.teams_of(driver.player, game.week) - {team}:
                yield driver, f"Registered for {' and '.join(sorted(others))}."
            else:
                yield driver, "On no roster."


def _as_rounded(number: str, name: str) -> str:
    """Neighbours share the digits that are left, so the name must fit too."""
    return f"{number[:_SPREADSHEET_DIGITS].ljust(len(number), '0')} {fold(name)}"


@dataclass(eq=False)
class _Club:
    first_players: tuple[str, ...]
    names: Counter[str] = field(default_factory=Counter)
    last_game: tuple[int, "_Club | None"] = (0, None)  # when, and against whom


def infer_teams(league: League, games: Sequence[StoredGame]) -> list[Pairing]:
    """Without rosters: a side is the team that most of its players last played for."""
    inference = _Inference(league)
    clubs = [inference.place(game) for game in games]
    names: dict[_Club, str] = {}
    used: Counter[str] = Counter()
    for club in dict.fromkeys(club for pair in clubs for club in pair.values() if club):
        name = club.names.most_common(1)[0][0] if club.names else " + ".join(club.first_players)
        used[fold(name)] += 1
        names[club] = name if used[fold(name)] == 1 else f"{name} ({used[fold(name)]})"
    return [{side: names[club] if club else None for side, club in pair.items()} for pair in clubs]


class _Inference:
    def __init__(self, league: League) -> None:
        self.league = league
        self.club_of: dict[str, _Club] = {}
        self.called: dict[str, _Club] = {}

    def place(self, game: StoredGame) -> dict[Side, _Club | None]:
        counts = {
            side: Counter(self.club_of[p.player] for p in up.people if p.player in self.club_of)
            for side, up in game.sides.items()
        }
        found: dict[Side, _Club | None] = dict.fromkeys(SIDES)
        # The surer side chooses first, and then tells who its opponent is likely to be.
        first, second = sorted(SIDES, key=lambda side: -max(counts[side].values(), default=0))
        for side, other in ((first, second), (second, first)):
            if game.sides[side].people:
                counts[side].pop(found[other], None)  # type: ignore[arg-type]
                found[side] = self._club(game, side, counts[side], found[other], counts[other])
        for side, other in ((first, second), (second, first)):
            if club := found[side]:
                club.last_game = game.at, found[other]
                self._remember(club, game.sides[side])
        return found

    def _club(
        self,
        game: StoredGame,
        side: Side,
        counts: Counter[_Club],
        taken: _Club | None,
        opponents: Counter[_Club],
    ) -> _Club:
        line_up = game.sides[side]
        name = self._name(line_up)
        named = self.called.get(fold(name or ""))
        size = min(len(line_up.people), game.team_size or len(line_up.people))
        if named and counts[named]:
            return named
        for club, count in counts.most_common():
            when, against = club.last_game
            same_series = game.at - when <= 60 * self.league.series_gap_min
            if count > size / 2 or (same_series and against in (taken, *opponents)):
                return club
        if named and named is not taken and not opponents[named]:
            return named
        return _Club(tuple(sorted((one.name for one in line_up.people[:size]), key=fold)))

    def _name(self, line_up: LineUp) -> str | None:
        name = (line_up.name or "").strip()
        listed = self.league.team_called(name)
        return listed or (None if _PLACEHOLDER.fullmatch(fold(name)) else name or None)

    def _remember(self, club: _Club, line_up: LineUp) -> None:
        name = self._name(line_up)
        if name and self.called.setdefault(fold(name), club) is club:
            club.names[name] += 1
        self.club_of |= {one.player: club for one in line_up.people}
