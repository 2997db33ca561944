"""Each kind of ruling as a form: its fields, the ruling that they describe, and the way back."""

from dataclasses import dataclass
from typing import Any

from backpost.errors import BackpostError
from backpost.library import (
    Adjustment,
    DoubleForfeit,
    Forfeit,
    LateRegistration,
    League,
    Move,
    Override,
    Remedy,
    SeriesScore,
    Suspension,
)
from backpost.library.league.league_file import as_values
from backpost.library.league.rulings import AnyRuling
from backpost.web.server.admin.forms import Field, Typed, team_field, url


@dataclass(frozen=True)
class Kind:
    """A kind of ruling, as its page presents it."""

    title: str
    meaning: str
    fields: tuple[str, ...]


_WHEN, _WEEKS = ("week", "date"), ("from_week", "to_week")
_SCORE = ("first", "first_score", "second", "second_score")
KINDS = {
    "forfeit": Kind(
        "Award a forfeit",
        "The winner is given the series, in place of anything that the two played.",
        ("winner", "loser", *_WHEN),
    ),
    "double_forfeit": Kind(
        "Both teams forfeit", "Both teams lose the series.", ("first", "second", *_WHEN)
    ),
    "score": Kind(
        "Give a series' score",
        "For when replays are missing. The games that have one keep their goals and stats.",
        (*_SCORE, *_WHEN),
    ),
    "move": Kind(
        "Move a series",
        "Its games count for the teams' fixture in another week.",
        ("first", "second", "played_week", "fixture_week", "matches"),
    ),
    "register": Kind(
        "Register a player",
        "The player joins the roster. Leave the weeks empty for the whole season.",
        ("team", "player", "id", *_WEEKS),
    ),
    "suspend": Kind(
        "Suspend a player",
        "A game that they play in these weeks comes to you for review. An empty week is open.",
        ("player", *_WEEKS),
    ),
    "adjust": Kind(
        "Give or take points", "A negative number takes points away.", ("team", "points", "week")
    ),
    "void": Kind("Void a game", "It does not count, and may be played again.", ("match",)),
    "extra": Kind("Mark a game as extra", "It was no part of its series.", ("match",)),
    "winner": Kind(
        "Give a game's winner", "That team wins, whatever the replay says.", ("match", "winner")
    ),
    "goals": Kind(
        "Give a game's score", "These goals count, and decide the winner.", ("match", *_SCORE)
    ),
    "name_teams": Kind(
        "Say which teams played", "For when the rosters cannot tell.", ("match", "blue", "orange")
    ),
}
_TEAM_LABELS = {
    "winner": "Winner",
    "loser": "Team that forfeits",
    "first": "Team",
    "second": "Other team",
    "team": "Team",
    "blue": "Played blue",
    "orange": "Played orange",
}
_OTHER_FIELDS = (
    Field("match", "The game", "hidden", True),
    Field("matches", kind="hidden"),
    Field("week", "Week"),
    Field("date", "Date, if needed", "date"),
    Field("first_score", "Its score", "whole", True),
    Field("second_score", "Their score", "whole", True),
    Field("played_week", "Played in week"),
    Field("fixture_week", "Counts for week", required=True),
    Field("player", "Player", required=True),
    Field("id", "Account id or profile link"),
    Field("from_week", "From week", "whole"),
    Field("to_week", "To week", "whole"),
    Field("points", "Points", "number", True),
)


def fields_of(league: League, kind: str) -> list[Field]:
    """Return the fields of one kind of ruling."""
    known = {field.name: field for field in _OTHER_FIELDS}
    known |= {name: team_field(league, name, label) for name, label in _TEAM_LABELS.items()}
    return [known[name] for name in KINDS[kind].fields]


def ruling_from(league: League, kind: str, typed: Typed, reason: str) -> AnyRuling:
    """Return the ruling that a form describes. The library checks it."""
    fields = fields_of(league, kind)
    typed.require(fields)
    given = Typed({field.name: typed.get(field.name, "").strip() for field in fields})
    teams = given.get("first", ""), given.get("second", "")
    if teams[0] and teams[0] == teams[1]:
        raise BackpostError("Choose two different teams.")
    score = {
        teams[0]: given.whole("first_score") or 0,
        teams[1]: given.whole("second_score") or 0,
    }
    when = given.text("week"), given.day("date")
    weeks = given.whole("from_week"), given.whole("to_week")
    match kind:
        case "forfeit":
            return Forfeit(given["winner"], given["loser"], reason, *when)
        case "double_forfeit":
            return DoubleForfeit(teams, reason, *when)
        case "score":
            return SeriesScore(score, reason, *when)
        case "move":
            matches = tuple(given["matches"].split())
            return Move(teams, given["fixture_week"], reason, given.text("played_week"), matches)
        case "register":
            return LateRegistration(
                given["team"], given["player"], reason, given.text("id"), *weeks
            )
        case "suspend":
            return Suspension(given["player"], reason, *weeks)
        case "adjust":
            return Adjustment(given["team"], given.number("points") or 0, reason, *when)
    return Override(
        given["match"],
        reason,
        void=kind == "void",
        extra=kind == "extra",
        score=score if kind == "goals" else None,
        winner=given.text("winner"),
        blue=given.text("blue"),
        orange=given.text("orange"),
    )


def remedy_url(remedy: Remedy, item_id: str, league: str | None) -> str:
    """Return the address of the page that shows a remedy's effect and asks for a reason."""
    if remedy.ruling:
        return url("/league/rule", league, kind=remedy.action, **_as_query(remedy.ruling))
    if remedy.fixture:
        return url("/review/fixture", league, **as_values(remedy.fixture))
    if remedy.action == "choose_copy":
        return url("/review/copies", league, match=remedy.match_id)
    if remedy.action == "merge":
        return url("/review/merge", league, player=remedy.player_id)
    return url("/review/dismiss", league, item=item_id)


def _as_query(ruling: AnyRuling) -> dict[str, Any]:
    values: dict[str, Any] = as_values(ruling)
    score = values.pop("score", {})
    values |= dict(zip(("first", "second"), values.pop("teams", score), strict=False))
    if any(score.values()):
        values |= dict(zip(("first_score", "second_score"), score.values(), strict=True))
    if isinstance(ruling, Move):
        values = {"first": values["first"], "second": values["second"]}
        values |= {"played_week": ruling.from_week, "fixture_week": ruling.to_week}
        values["matches"] = " ".join(ruling.matches)
    return {key: value for key, value in values.items() if key not in ("reason", "void", "extra")}
