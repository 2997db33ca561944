"""Every series of one source: checked, put in order and split into ladders."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from backpost.ratings.grouping import group_games
from backpost.ratings.ladder import Ladder
from backpost.ratings.series import Game, RatingsError, Series, Skipped, in_utc, reason_to_skip

_MOST_NAMED = 5
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class History:
    """Every series of one source, checked, put in playing order and split into ladders.

    Get one from `read_history`, `History.of_series` or `History.of_games`. `skipped` holds what
    could not be rated, and `warnings` holds remarks on the file.
    """

    source: str
    ladders: tuple[Ladder, ...]
    """One for each team size and mode, the longest first."""
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """Which columns of a table were taken for what."""

    def __repr__(self) -> str:
        ladders = ", ".join(f"{len(ladder):,} series of {ladder.name}" for ladder in self.ladders)
        return (
            f"<History of {self.source!r}: {ladders or 'no series'}, {len(self.skipped):,} skipped>"
        )

    @classmethod
    def of_series(
        cls,
        series: Iterable[Series],
        source: str = "the series",
        skipped: Iterable[Skipped] = (),
        warnings: Iterable[str] = (),
    ) -> Self:
        """Build a history from your own series. Those that cannot be rated go to `skipped`.

        Args:
            series: The series, in any order.
            source: What messages call them.
            skipped: What the caller has already left out.
            warnings: Remarks to pass on to the user.

        >>> from datetime import datetime
        >>> blue, orange = Team((Appearance("1", "Oak"),)), Team((Appearance("2", "Elm"),))
        >>> series = Series("s1", datetime(2025, 3, 1), blue, orange, "blue", games=(3, 1))
        >>> History.of_series([series]).ladder()
        <Ladder 1v1 Soccar: 1 series>
        """
        left_out, seen = list(skipped), set()
        ladders = defaultdict(list)
        for played in sorted(series, key=_playing_order):
            if reason := reason_to_skip(played) or (
                "a second copy of a series" if played.id in seen else None
            ):
                left_out.append(Skipped(played.id, reason))
            else:
                seen.add(played.id)
                ladders[len(played.blue.players), played.mode.casefold()].append(played)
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
        """Build a history from single games. The other arguments are as in `of_series`.

        Games between the same teams, at most 90 minutes apart, are grouped into series.

        >>> from datetime import datetime
        >>> blue, orange = Team((Appearance("1", "Oak"),)), Team((Appearance("2", "Elm"),))
        >>> History.of_games([Game("g1", datetime(2025, 3, 1), blue, orange, "blue")]).ladder()
        <Ladder 1v1 Soccar: 1 series>
        """
        series, left_out = group_games(games)
        return cls.of_series(series, source, [*skipped, *left_out], warnings)

    def ladder(self, team_size: int | None = None, mode: str | None = None) -> Ladder:
        """Return the ladder with the most series, among those of this team size and mode.

        If there is none, a `RatingsError` names the ladders that exist.
        """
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
        """Count the skipped series by reason, the commonest reason first."""
        counts = Counter(skipped.reason for skipped in self.skipped)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def describe_skipped(self) -> str:
        """Return the counts of `skipped_by_reason` as text."""
        return ", ".join(f"{why} ({count:,})" for why, count in self.skipped_by_reason().items())


def some_of(names: Sequence[str]) -> str:
    """List the first few names, and count the rest."""
    rest = len(names) - _MOST_NAMED
    shown = ", ".join(name[-100:] for name in names[:_MOST_NAMED])
    return f"{shown} and {rest:,} more" if rest > 0 else shown


def _playing_order(series: Series) -> tuple[object, ...]:
    # Typed ids count up (S9, S10). Long ones are database keys, which sort as they are.
    short = len(series.id) < 20
    counted = _DIGITS.sub(lambda run: run[0].zfill(20), series.id) if short else series.id
    return in_utc(series.date), series.event_id, series.order, counted, series.id
