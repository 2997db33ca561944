"""The keys of a league file, as pydantic models, and plain words for what is wrong with them.

An unknown key is an error, because a mistyped one would silently change a table. A validator's
ValueError is shown as it is worded, after the file, the line and the table.
"""

import datetime
import difflib
import zoneinfo
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from backpost.library.errors import LeagueError
from backpost.library.labels import label, week_label
from backpost.library.league import rules, rulings
from backpost.library.league.rosters import registration
from backpost.library.league.rules import League
from backpost.library.league.toml_file import Document
from backpost.tables import column_key
from backpost.text import fold

# Our words for each of pydantic's types of error.
_PROBLEMS = {
    "missing": "needs {key}. Add a line that begins `{key} =`.",
    "string_too_short": 'needs {key} = "...", with something in the quotes.',
    "string_type": "{key} must be text in quotes.",
    "int_type": "{key} must be a whole number.",
    "bool_type": "{key} must be true or false.",
    "date_type": "{key} must be a date like 2026-03-31, without quotes.",
    "list_type": "{key} must be a list in [ ].",
    "model_type": "{key} must be a table of keys and values.",
    "greater_than": "{key} must be 1 or more.",
    "dict_type": "{key} must be a table of keys and values.",
    "greater_than_equal": "{key} must be {ge} or more.",
    "value_error": "{error}",
    "wrong_kind": "{key} must be {kind}.",
    "one_bracket": "write [[{key}]], with two brackets, above each one.",
    "unknown_key": "there is no key {unknown}. {hint}",
}


def _must_be(kind: str) -> WrapValidator:
    """Report any fault in a value by saying what kind of value is wanted."""

    def validate(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise PydanticCustomError("wrong_kind", "", {"kind": kind}) from None

    return WrapValidator(validate)


def _without_time(value: Any) -> Any:
    return value.date() if isinstance(value, datetime.datetime) else value


def _refuse_one_bracket(value: Any) -> Any:
    if isinstance(value, dict):
        raise PydanticCustomError("one_bracket", "")
    return value


def _known_tiebreaks(names: list[str]) -> list[str]:
    names = [column_key(name) for name in names]
    if unknown := [name for name in names if name not in rules.TIEBREAKS]:
        choices = ", ".join(rules.TIEBREAKS)
        raise ValueError(f"there is no tie-break {unknown[0]}. Choose from {choices}.")
    return names


def _known_zone(name: str) -> str:
    try:
        return zoneinfo.ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        zones = {fold(zone): zone for zone in zoneinfo.available_timezones()}
    wanted = fold(name).replace(" ", "_")
    if wanted in zones:
        return zones[wanted]
    near = [zone for zone in sorted(zones) if zone.endswith(f"/{wanted}")]
    near += difflib.get_close_matches(wanted, zones, n=1)
    hint = f"Did you mean {zones[near[0]]}?" if near else "Name one like America/New_York."
    raise ValueError(f"there is no time zone {name}. {hint}")


def _named_week(week: int | str) -> str:
    if named := week_label(week):
        return named
    raise ValueError("a week needs a number or a name.")


def _as_text(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime.date) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[list[str], _must_be("a list of texts in quotes")]
Number = Annotated[int | FiniteFloat, _must_be("a number")]
NumberOrText = Annotated[int | str, _must_be("a whole number, or text in quotes")]
Week = Annotated[NumberOrText, AfterValidator(week_label)]
Day = Annotated[datetime.date, BeforeValidator(_without_time)]
Score = Annotated[
    dict[str, NonNegativeInt],
    Field(min_length=2, max_length=2),
    _must_be("like { Owls = 3, Foxes = 1 }"),
]
NamedWeek = Annotated[NumberOrText, AfterValidator(_named_week)]
Moment = Annotated[str, BeforeValidator(_as_text)]
Pair = Annotated[
    list[Text],
    Field(min_length=2, max_length=2),
    _must_be('two teams, like ["Owls", "Foxes"]'),
    AfterValidator(tuple),
]
_REPEATED = BeforeValidator(_refuse_one_bracket)


class _Table(BaseModel, strict=True):
    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, values: Any) -> Any:
        """Accept `Best Of` for `best_of`, and refuse a key that is not known."""
        if not isinstance(values, dict):
            return values
        values = {column_key(key): value for key, value in values.items()}
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values:
            if key not in known:
                near = difflib.get_close_matches(key, known, n=1)
                hint = f"Did you mean {near[0]}?" if near else f"Keys: {', '.join(known)}."
                raise PydanticCustomError("unknown_key", "", {"unknown": key, "hint": hint})
        return values


class _Points(_Table):
    win: Number = rules.Points.win
    draw: Number = rules.Points.draw
    loss: Number = rules.Points.loss
    forfeit_loss: Number | None = None
    game_win: Number = rules.Points.game_win


class _Rules(_Table):
    mode: Text | None = None
    team_size: PositiveInt | None = None
    length_min: Number | None = None
    mutators: bool | None = None
    ai_players: bool | None = None


class _Stage(_Table):
    name: Text
    best_of: PositiveInt | None = None
    table: bool = True
    weeks: Annotated[list[NamedWeek], AfterValidator(tuple)] = Field([], validate_default=True)


class _Fixture(_Table):
    week: NamedWeek
    home: Text
    away: Text
    day: Day | None = Field(None, alias="date")
    stage: Text | None = None
    round: Text | None = None


class _Player(_Table):
    name: str | None = None
    id: NumberOrText | None = None
    aliases: Texts = []
    from_week: NonNegativeInt | None = None
    to_week: NonNegativeInt | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _from_text_or_table(cls, value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        if type(value) in (str, int):
            return cls.model_construct(name=str(value))
        player = handler(value)
        if not (player.name or player.id):
            raise ValueError("a player needs a name or an id.")
        return player


class _Team(_Table):
    name: Text
    division: Text | None = None
    aliases: Texts = []
    players: list[_Player] = []
    substitutes: list[_Player] = []

    def to_team(self) -> rules.LeagueTeam:
        roster: list[rules.Registration] = []
        for player in self.players + self.substitutes:
            texts = [str(text) for text in (player.name, player.id, *player.aliases) if text]
            roster += registration(texts, player.from_week, player.to_week)
        return rules.LeagueTeam(self.name, tuple(self.aliases), tuple(roster), self.division)


class _Undoing(_Table):
    reason: Text
    by: str | None = None
    at: Moment | None = None


class _Ruling(_Table):
    reason: Text
    by: str | None = None
    at: Moment | None = None
    undone: Annotated[_Undoing, AfterValidator(lambda u: rulings.Undoing(**dict(u)))] | None = None


class _DatedRuling(_Ruling):
    week: Week | None = None
    day: Day | None = Field(None, alias="date")


class _RulingOverWeeks(_Ruling):
    from_week: NonNegativeInt | None = None
    to_week: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _check_weeks(self) -> Self:
        if self.to_week is not None and self.to_week < (self.from_week or 0):
            raise ValueError("it ends before it begins. Swap the weeks.")
        return self


class _Override(_Ruling):
    match: Text
    void: bool = False
    extra: bool = False
    winner: str | None = None
    score: Score | None = None
    blue: str | None = None
    orange: str | None = None

    @model_validator(mode="after")
    def _check_effect(self) -> Self:
        struck = self.void or self.extra
        if not struck and not self.model_fields_set & {"winner", "score", "blue", "orange"}:
            raise ValueError(
                "changes nothing. Give winner, score, void = true, extra = true, blue or orange."
            )
        if struck and (self.winner or self.score):
            raise ValueError("a void or extra game cannot have a winner or a score.")
        return self


class _Forfeit(_DatedRuling):
    winner: Text
    loser: Text
    games: NonNegativeInt | None = None


class _DoubleForfeit(_DatedRuling):
    teams: Pair


class _SeriesScore(_DatedRuling):
    score: Score

    @model_validator(mode="after")
    def _has_a_game(self) -> Self:
        if not any(self.score.values()):
            raise ValueError(
                "a series cannot end 0-0. If neither team played, make it a double forfeit."
            )
        return self


class _Move(_Ruling):
    teams: Pair
    to_week: NamedWeek
    from_week: Week | None = None
    matches: Annotated[Texts, AfterValidator(tuple)] = Field([], validate_default=True)


class _Suspension(_RulingOverWeeks):
    player: Text
    from_date: Day | None = None
    to_date: Day | None = None


class _LateRegistration(_RulingOverWeeks):
    team: Text
    player: Text
    id: Annotated[NumberOrText, AfterValidator(str)] | None = None


class _Adjustment(_DatedRuling):
    team: Text
    points: Number


class _LeagueFile(_Table):
    version: int = 1
    name: str | None = None
    tag: str | None = None
    time_zone: Annotated[Text, AfterValidator(_known_zone)] | None = None
    rosters: str | None = None
    fixtures: Annotated[list[_Fixture], _REPEATED] = []
    rules: _Rules = _Rules()
    stages: Annotated[list[_Stage], _REPEATED] = []
    best_of: PositiveInt | None = None
    all_games_played: bool = False
    series_gap_min: Number = League.series_gap_min
    points: _Points = _Points()
    tiebreaks: Annotated[Texts, AfterValidator(_known_tiebreaks)] = list(League.tiebreaks)
    teams: Annotated[list[_Team], _REPEATED] = []
    overrides: Annotated[list[_Override], _REPEATED] = []
    forfeits: Annotated[list[_Forfeit], _REPEATED] = []
    double_forfeits: Annotated[list[_DoubleForfeit], _REPEATED] = []
    scores: Annotated[list[_SeriesScore], _REPEATED] = []
    moves: Annotated[list[_Move], _REPEATED] = []
    suspensions: Annotated[list[_Suspension], _REPEATED] = []
    registrations: Annotated[list[_LateRegistration], _REPEATED] = []
    adjustments: Annotated[list[_Adjustment], _REPEATED] = []


class Contents(NamedTuple):
    """A file's league, its rulings by where they are written, and the names of its sheets."""

    league: League
    rulings: dict[tuple[str, int], rulings.AnyRuling]
    rosters: str | None
    schedule: str | None


def league_in(file: Document, newest: int) -> Contents:
    """Return what a file describes. `newest` is the latest version that can be read."""
    if not file.values:
        raise file.error((), "is empty. Check that it was saved.")
    values = {column_key(key): value for key, value in file.values.items()}
    # The version is checked first, because a newer file has keys that are unknown here.
    if isinstance(values.get("version"), int) and values["version"] > newest:
        raise file.error(("version",), "is for a newer backpost. Upgrade to read it.")
    # `fixtures` is either a sheet's name or the fixtures themselves.
    schedule = values.pop("fixtures") if isinstance(values.get("fixtures"), str) else None
    try:
        given = _LeagueFile.model_validate(values)
    except ValidationError as error:
        raise _first_fault(file, error) from None
    if given.all_games_played and not given.best_of:
        problem = "all_games_played needs best_of, the number of games."
        raise file.error(("all_games_played",), problem)
    league = League(
        name=given.name,
        source=file.name,
        tag=label(given.tag),
        best_of=given.best_of,
        all_games_played=given.all_games_played,
        series_gap_min=given.series_gap_min,
        points=rules.Points(**dict(given.points)),
        tiebreaks=tuple(given.tiebreaks),
        teams=tuple(team.to_team() for team in given.teams),
        warnings=file.warnings,
        time_zone=given.time_zone,
        rules=rules.LobbyRules(**dict(given.rules)),
        stages=tuple(rules.Stage(**dict(stage)) for stage in given.stages),
        fixtures=tuple(rules.Fixture(**dict(fixture)) for fixture in given.fixtures),
    )
    made = {
        (kind.table, index): kind(**dict(ruling), origin=file.place((kind.table, index)))
        for kind in rulings.KINDS
        for index, ruling in enumerate(getattr(given, kind.table))
    }
    return Contents(rules.with_rulings(league, list(made.values())), made, given.rosters, schedule)


def _first_fault(file: Document, error: ValidationError) -> LeagueError:
    fault = error.errors()[0]
    location, details = fault["loc"], fault.get("ctx", {})
    key = next((step for step in reversed(location) if isinstance(step, str)), "")
    if location and isinstance(location[-1], int):
        key = f"each of {key}"
    if "unknown" in details:
        location += (details["unknown"],)
    wording = _PROBLEMS.get(fault["type"], "{key} is not valid. Correct it.")
    return file.error(location, wording.format(key=key, **details))
