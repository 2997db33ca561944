"""What to hold a player's figures against: their own usual, and the people they play against.

Matchmaking makes opponents a player's peers. Everything here is like for like: real matches of
one team size and mode, with counts as rates per minute.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from backpost.library.db import identities, listing
from backpost.library.db.appearances import Appearance, MatchKind, PlayerGames, opponents_in
from backpost.library.db.stage_accounts import is_among
from backpost.library.findings import Findings
from backpost.library.players.rates import Rate, rate_digits, rate_label, rate_of
from backpost.library.results import EVERY_MATCH, MatchEntry, Record
from backpost.library.store import Library
from backpost.report.figures import Values, player_figures, player_values
from backpost.report.results import Report

# One match is held against this many of the latest others: enough to be steady, and still recent.
USUAL_GAMES = 50


@dataclass(frozen=True)
class Baseline(Record):
    """One figure with its baselines. Counts are per minute, and `label` says so."""

    key: str  # in the catalogue
    name: str  # as in `FigureSummary`
    label: str
    digits: int  # the decimals worth showing
    usual: Rate
    opponents: Rate  # its `games` counts each opponent in each match
    value: float | None = None  # in the one match that is being looked at, if there is one


@dataclass(frozen=True)
class Baselines(Record):
    """A player's baselines over `matches` real matches of one kind."""

    kind: MatchKind | None  # None if they have played no real match
    matches: int
    opponents: int  # each counts once for every match that they played
    figures: tuple[Baseline, ...]


def match_baselines(library: Library, who: str, report: Report, keys: Iterable[str]) -> Baselines:
    """Return a player's figures in one match, each beside its baselines from their other matches.

    The match need not be in the library. If the player was not in it, every `value` is None.

    Raises:
        NotFoundError: Nobody in the library goes by `who`.
    """
    kind = MatchKind(report.match.mode, report.match.team_size)
    with library.database.reading() as db:
        accounts = identities.accounts_of(db, identities.resolve(db, who))
        held = dict.fromkeys(Findings(db, EVERY_MATCH).held())
        played = PlayerGames(db, accounts, EVERY_MATCH, held)
        games = played.latest(USUAL_GAMES + 1, only_real=True, kind=kind)
        entries = listing.entries(db, [game.match for game in games])
        others = [g for g, entry in zip(games, entries, strict=True) if not _is_of(report, entry)]
    own = [player_values(player) for player in report.players if is_among(player, accounts)]
    return baselines_over(library, kind, others[:USUAL_GAMES], keys, own)


def _is_of(report: Report, entry: MatchEntry) -> bool:
    match = report.match
    if match.guid and entry.guid:
        return match.guid == entry.guid
    return (match.started_at, match.duration_s) == (entry.started_at, entry.duration_s)


def baselines_over(
    library: Library,
    kind: MatchKind | None,
    games: Sequence[Appearance],
    keys: Iterable[str],
    in_match: Sequence[Values] = (),
) -> Baselines:
    """Return the baselines of some of a player's games, which are all of this kind."""
    own = [game.figures for game in games]
    with library.database.reading() as db:
        opponents = [figures for team in opponents_in(db, games) for figures in team]
    figures = tuple(
        Baseline(
            key=figure.key,
            name=figure.name,
            label=rate_label(figure),
            digits=rate_digits(figure),
            usual=rate_of(figure, own),
            opponents=rate_of(figure, opponents),
            value=rate_of(figure, in_match).value,
        )
        for figure in (player_figures()[key] for key in keys)
    )
    return Baselines(kind, len(games), len(opponents), figures)
