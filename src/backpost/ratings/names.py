"""Finds the player or team that a person means. Several players may have used one tag."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from backpost.ratings.ladder import Ladder
from backpost.ratings.results import PlayerRank
from backpost.ratings.series import RatingsError
from backpost.text import fold


class AmbiguousPlayerError(RatingsError):
    """Several players have used a tag. Ask again with the id of one of the `candidates`."""

    def __init__(self, tag: str, candidates: tuple[PlayerRank, ...]) -> None:
        self.candidates = candidates
        lines = [
            f"{player.id}  {', '.join(filter(None, [player.name, player.team, player.region]))}, "
            f"{player.series} series to {player.last_played}"
            for player in candidates
        ]
        super().__init__("\n".join([f'"{tag}" is {len(lines)} players. Give one\'s id:', *lines]))


def split_line_up(given: Sequence[str]) -> list[str]:
    """Split a single value at its commas. Several are kept whole, so a tag may hold a comma."""
    names = given[0].split(",") if len(given) == 1 else given
    return [name.strip() for name in names if name.strip()]


class Names:
    """The ids, tags and team names in a ladder's first `count` series."""

    def __init__(self, ladder: Ladder, count: int) -> None:
        self._ladder, self._count = ladder, count
        numbers = ladder.players[:count].ravel().tolist()
        self._ids = list(ladder.numbers)[: max(numbers) + 1]
        self._tags: dict[int, dict[str, None]] = defaultdict(dict)
        for number, appearance in zip(numbers, ladder.appearances, strict=False):
            self._tags[number][appearance.name] = None

    def tags(self, player: int) -> Iterable[str]:
        return self._tags[player]

    def find(self, text: str, describe: Callable[[int], PlayerRank]) -> int:
        """Return the number of the player with this id, or this past or present tag in any case."""
        if text in self._ids:
            return self._ids.index(text)
        by_tag = [p for p, tags in self._tags.items() if fold(text) in map(fold, tags)]
        if len(by_tag) > 1:
            latest_first = sorted(map(describe, by_tag), key=lambda p: p.last_played, reverse=True)
            raise AmbiguousPlayerError(text, tuple(latest_first))
        if by_tag:
            return by_tag[0]
        known = {fold(tag): tag for tags in self._tags.values() for tag in tags}
        near = [known[tag] for tag in difflib.get_close_matches(fold(text), known)]
        raise RatingsError(
            f'No player "{text}" has played {self._ladder.name}. '
            + (f"Did you mean {' or '.join(near)}?" if near else "Check the spelling.")
        )

    def latest_line_up(self, team_name: str) -> list[str] | None:
        wanted = fold(team_name)
        for series in reversed(self._ladder.series[: self._count] if wanted else ()):
            for team in (series.blue, series.orange):
                if fold(team.name) == wanted:
                    return list(team.ids)
        return None
