"""Every series of one source: checked, put in order and split into ladders."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from backpost.ratings.grouping import group_games
from backpost.ratings.ladder import Ladder
from backpost.ratings.series import Game, RatingsError, Series, Skipped, flaw, in_utc

_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class History:
    source: str
    ladders: tuple[Ladder, ...]
    """One for each team size and mode, the longest first."""
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def of_series(
        cls,
        series: Iterable[Series],
        source: str = "the series",
        skipped: Iterable[Skipped] = (),
        warnings: Iterable[str] = (),
    ) -> Self:
        """`series` may come in any order. `skipped` is what the caller has already left out."""
        left_out, seen = list(skipped), set()
        ladders = defaultdict(list)
        for one in sorted(series, key=_playing_order):
            if reason := flaw(one) or ("a second copy of a series" if one.id in seen else None):
                left_out.append(Skipped(one.id, reason))
            else:
                seen.add(one.id)
                ladders[len(one.blue.players), one.mode.casefold()].append(one)
        longest_first = sorted(ladders.values(), key=len, reverse=True)
        return cls(source, tuple(map(Ladder, longest_first)), tuple(left_out), tuple(warnings))

    @classmethod
    def of_games(
        cls,
        games: Iterable[Game],
        source: str = "the games",
        skipped: Iterable[Skipped] = (),
        warnings: Iterable[str] = (),
    ) -> Self:
        """Games between the same line-ups, at most an hour apart, are grouped into series."""
        series, left_out = group_games(games)
        return cls.of_series(series, source, [*skipped, *left_out], warnings)

    def ladder(self, team_size: int | None = None, mode: str | None = None) -> Ladder:
        """The longest ladder of that size and mode."""
        for ladder in self.ladders:
            same_mode = mode is None or mode.casefold() == ladder.mode.casefold()
            if same_mode and team_size in (None, ladder.team_size):
                return ladder
        if not self.ladders:
            why = f"Skipped: {self.describe_skipped()}." if self.skipped else "It has none at all."
            raise RatingsError(f"{self.source}: holds no series that can be rated. {why}")
        wanted = " ".join(filter(None, [f"{team_size}v{team_size}" if team_size else "", mode]))
        raise RatingsError(
            f"{self.source}: holds no {wanted} series. "
            f"It has {', '.join(ladder.name for ladder in self.ladders)}."
        )

    def skipped_by_reason(self) -> dict[str, int]:
        counts = Counter(one.reason for one in self.skipped)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def describe_skipped(self) -> str:
        return ", ".join(f"{why} ({count:,})" for why, count in self.skipped_by_reason().items())


def _playing_order(series: Series) -> tuple[object, ...]:
    # Typed ids count up (S9, S10). Long ones are database keys, which sort as they are.
    short = len(series.id) < 20
    counted = _DIGITS.sub(lambda run: run[0].zfill(20), series.id) if short else series.id
    return in_utc(series.date), series.event_id, series.order, counted, series.id
