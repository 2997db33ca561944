"""A player's page with everything that puts its figures in context."""

from dataclasses import dataclass

from backpost.coaching.baselines import Baseline, Baselines, baselines_over
from backpost.coaching.ranks import RankTable, rank_table
from backpost.library.league.rules import League
from backpost.library.players.career import SHOWN_FIGURES, PlayerPage, page_of, shown_figures
from backpost.library.players.form import FigureForm, form_of
from backpost.library.players.games import ChosenGames
from backpost.library.results import EVERY_MATCH, MatchFilter
from backpost.library.store import Library


@dataclass(frozen=True, kw_only=True)
class PlayerOverview(PlayerPage):
    """A `PlayerPage` with baselines, form and figures by rank, all for the page's `kind`."""

    baselines: Baselines
    form: tuple[FigureForm, ...]
    by_rank: RankTable | None  # None unless the kind is 2v2 or 3v3 Soccar

    @property
    def averaged_wins(self) -> int:
        """How many of the `averaged_games` were won."""
        return sum(point.wins for point in self.trend)

    def known_figures(self) -> list[tuple[Baseline, FigureForm]]:
        """Return the baselines and the form of each figure that any of the games knows."""
        pairs = zip(self.baselines.figures, self.form, strict=True)
        return [(baseline, form) for baseline, form in pairs if baseline.usual.games]


def player_overview(
    library: Library,
    who: str,
    where: MatchFilter = EVERY_MATCH,
    *,
    limit: int = 20,
    offset: int = 0,
    league: League | None = None,
) -> PlayerOverview:
    """Return what `player_page` does for the same arguments, with baselines and form."""
    with library.database.reading() as db:
        chosen = ChosenGames(library, db, who, where, league)
        games = chosen.real(chosen.kind)
        return PlayerOverview(
            **vars(page_of(chosen, games, limit, offset)),
            baselines=baselines_over(library, chosen.kind, games, SHOWN_FIGURES),
            form=form_of(games, shown_figures()),
            by_rank=rank_table(library, chosen.kind, games),
        )
