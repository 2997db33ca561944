"""From what a person types to a player or a team. Tags are not identities."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from backpost.ratings.ladder import Ladder
from backpost.ratings.results import PlayerRank
from backpost.ratings.series import RatingsError


class AmbiguousPlayerError(RatingsError):
    """Several players have gone by a tag. Ask again with the id of one of the `candidates`."""

    def __init__(self, tag: str, candidates: tuple[PlayerRank, ...]) -> None:
        self.candidates = candidates
        lines = [
            f"{one.id}  {', '.join(filter(None, [one.name, one.team, one.region]))}, "
            f"{one.series} series to {one.last_played}"
            for one in candidates
        ]
        super().__init__("\n".join([f'"{tag}" is {len(lines)} players. Give one\'s id:', *lines]))


def split_line_up(given: Sequence[str]) -> list[str]:
    """One value is split at its commas. Several are not, so a tag with a comma can be given."""
    names = given[0].split(",") if len(given) == 1 else given
    return [name.strip() for name in names if name.strip()]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


class Names:
    """Of the players in a ladder's first `count` series."""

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
        """An id, or a tag past or present in any case."""
        if text in self._ids:
            return self._ids.index(text)
        by_tag = [p for p, tags in self._tags.items() if _folded(text) in map(_folded, tags)]
        if len(by_tag) > 1:
            latest_first = sorted(map(describe, by_tag), key=lambda p: p.last_played, reverse=True)
            raise AmbiguousPlayerError(text, tuple(latest_first))
        if by_tag:
            return by_tag[0]
        known = {_folded(tag): tag for tags in self._tags.values() for tag in tags}
        near = [known[tag] for tag in difflib.get_close_matches(_folded(text), known)]
        raise RatingsError(
            f'No player "{text}" has played {self._ladder.name}. '
            + (f"Did you mean {' or '.join(near)}?" if near else "Check the spelling.")
        )

    def latest_line_up(self, team_name: str) -> list[str] | None:
        wanted = _folded(team_name)
        for series in reversed(self._ladder.series[: self._count] if wanted else ()):
            for team in (series.blue, series.orange):
                if _folded(team.name) == wanted:
                    return list(team.ids)
        return None
