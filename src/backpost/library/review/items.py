"""What the review queue lists: its items, where each was found, and what was decided."""

from dataclasses import dataclass

from backpost.library.findings import ReviewKind
from backpost.library.league.judging import GamePlace
from backpost.library.results import Record
from backpost.library.review.remedies import Remedy

# What an admin can do about each kind of item. The queue is in this order, the gravest first.
# A command goes in a sentence of its own, which the web app leaves out.
ADVICE: dict[ReviewKind, str] = {
    "conflict": (
        "Compare the two copies, and choose the one that counts. "
        "Use `backpost matches compare` and `matches choose`."
    ),
    "alarm": "Ask another player for their copy, or rule on the game.",
    "signature": (
        "Ask whoever signed it for the original file. Or `backpost trust add` a key that you know."
    ),
    "bot": (
        "Watch the play, and look at the player's other matches. A flag is no proof. "
        "See `backpost player`."
    ),
    "suspended": "Award the series or void the games, if the suspension stands.",
    "unregistered": "Register them, merge their accounts, or rule on the games.",
    "lobby": "Void the game and have it played again, or dismiss this to let it count.",
    "stated_score": "Ask both captains. Then give the series' score, or dismiss this.",
    "extra_games": "Ask the teams which games were the series, and rule that the others are extra.",
    "unscheduled": "Move it to their fixture, or add one. If it was a scrim, dismiss this.",
    "unknown_team": "Mend the rosters, or rule on which team played on each side.",
    "shared_guid": "If one was abandoned or is false, void it or remove it.",
    "series": "Import the missing replay, give the series' score, or award it.",
    "unplayed": "Ask for the replays, give the series' score, or award a forfeit.",
    "unfinished": "If the game stands, give it to its winner.",
    "lower_score": "Ask the team that led whether they gave up. If not, give them the game.",
    "restart": "If goals from before the restart stand, rule on the game's score.",
    "uneven_teams": "Check whether your rules call for the game to be played again.",
    "unconfirmed": "Ask the other team for their copy, or whether they gave up. Then dismiss this.",
    "header_only": (
        "This is usual after a game update. Accept them, or wait for a newer backpost. "
        "Use `matches accept`, or upgrade and run `matches refresh`."
    ),
    "unreadable": "Ask for the file again.",
}


@dataclass(frozen=True)
class Decision(Record):
    """A dismissal, a reopening or a note, with who made it, when in ISO 8601, and why."""

    reopens: bool
    note: str
    by: str | None
    at: str


@dataclass(frozen=True)
class Occurrence(Record):
    """One of the matches or files that a review item is about.

    Attributes:
        match_id: The match's id, or None for a file that could not be imported.
        file: The file's name, or None if the matter is about no one file.
        reason: What was found there.
        note: The admin's note, or None until this occurrence is dismissed.
        dismissed_at: When it was dismissed, in ISO 8601, or None.
        game: The game by its week, teams and number, or None if it is in no league.
        place: Where that game stands in its league, or None.
        decisions: Every dismissal and reopening, the earliest first.
        frame: Where in the replay a bot flag shows best, or None.
    """

    match_id: str | None
    file: str | None
    reason: str
    note: str | None
    dismissed_at: str | None
    game: str | None = None
    place: GamePlace | None = None
    decisions: tuple[Decision, ...] = ()
    frame: int | None = None


@dataclass(frozen=True)
class ReviewItem(Record):
    """A matter for an admin to look at, in one match or several. It is a question, not a verdict.

    Attributes:
        id: What `dismiss` takes. It stays the same as further matches join the item.
        kind: The kind of matter, such as `conflict`. docs/leagues.md lists the kinds.
        title: The matter in one line.
        advice: What an admin can do about it.
        player_id: The player that it is about, or None if it is about no one player.
        holds_result: Whether a game does not count while this item is open.
        dismissed: Whether every occurrence is dismissed. A further match opens the item again.
        occurrences: Where it was found.
        league: The tag or name of the league whose rules apply to it, or None.
        remedies: The ways to settle it.
        notes: What admins noted about it without deciding anything, the earliest first.
    """

    id: str
    kind: ReviewKind
    title: str
    advice: str
    player_id: str | None
    holds_result: bool
    dismissed: bool
    occurrences: tuple[Occurrence, ...]
    league: str | None = None
    remedies: tuple[Remedy, ...] = ()
    notes: tuple[Decision, ...] = ()
