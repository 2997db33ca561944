"""The keys of a league file, as pydantic models, and plain words for what is wrong with them.

An unknown key is an error, because a mistyped one would silently change a table. A validator's
ValueError is shown as it is worded, after the file, the line and the table.
"""

import datetime
import difflib
from typing import Annotated, Any, Self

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
from backpost.library.league import rules
from backpost.library.league.rosters import registration
from backpost.library.league.toml_file import TomlFile
from backpost.tables import column_key

VERSION = 1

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


class _Player(_Table):
    name: str | None = None
    id: NumberOrText | None = None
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
    aliases: Texts = []
    players: list[_Player] = []
    substitutes: list[_Player] = []

    def to_team(self) -> rules.LeagueTeam:
        roster: list[rules.Registration] = []
        for player in self.players + self.substitutes:
            texts = [str(text) for text in (player.name, player.id) if text]
            roster += registration(texts, player.from_week, player.to_week)
        return rules.LeagueTeam(self.name, tuple(self.aliases), tuple(roster))


class _Override(_Table):
    match: Text
    reason: Text
    void: bool = False
    winner: str | None = None
    score: Score | None = None
    blue: str | None = None
    orange: str | None = None

    @model_validator(mode="after")
    def _check_effect(self) -> Self:
        if not self.void and self.model_fields_set <= {"match", "reason", "void"}:
            raise ValueError("changes nothing. Give winner, score, void = true, blue or orange.")
        if self.void and (self.winner or self.score):
            raise ValueError("a void game cannot have a winner or a score.")
        return self


class _Forfeit(_Table):
    winner: Text
    loser: Text
    reason: Text
    week: Week | None = None
    day: Day | None = Field(None, alias="date")
    games: NonNegativeInt | None = None


class _Adjustment(_Table):
    team: Text
    points: Number
    reason: Text
    week: Week | None = None


class _LeagueFile(_Table):
    version: int = VERSION
    name: str | None = None
    tag: str | None = None
    rosters: str | None = None
    best_of: PositiveInt | None = None
    all_games_played: bool = False
    series_gap_min: Number = rules.League.series_gap_min
    points: _Points = _Points()
    tiebreaks: Annotated[Texts, AfterValidator(_known_tiebreaks)] = list(rules.League.tiebreaks)
    teams: Annotated[list[_Team], _REPEATED] = []
    overrides: Annotated[list[_Override], _REPEATED] = []
    forfeits: Annotated[list[_Forfeit], _REPEATED] = []
    adjustments: Annotated[list[_Adjustment], _REPEATED] = []


def league_in(file: TomlFile) -> tuple[rules.League, str | None]:
    """Return the league that a file describes, and the name of its sheet of rosters, if any."""
    if not file.values:
        raise file.error((), "is empty. Check that it was saved.")
    # The version is checked first, because a newer file has keys that are unknown here.
    for key, value in file.values.items():
        if column_key(key) == "version" and isinstance(value, int) and value > VERSION:
            raise file.error(("version",), "is for a newer backpost. Upgrade to read it.")
    try:
        given = _LeagueFile.model_validate(file.values)
    except ValidationError as error:
        raise _first_fault(file, error) from None
    if given.all_games_played and not given.best_of:
        problem = "all_games_played needs best_of, the number of games."
        raise file.error(("all_games_played",), problem)
    league = rules.League(
        name=given.name,
        source=str(file.path),
        files=(str(file.path),),
        tag=label(given.tag),
        best_of=given.best_of,
        all_games_played=given.all_games_played,
        series_gap_min=given.series_gap_min,
        points=rules.Points(**dict(given.points)),
        tiebreaks=tuple(given.tiebreaks),
        teams=tuple(team.to_team() for team in given.teams),
        overrides=tuple(rules.Override(**dict(ruling)) for ruling in given.overrides),
        forfeits=tuple(rules.Forfeit(**dict(ruling)) for ruling in given.forfeits),
        adjustments=tuple(rules.Adjustment(**dict(ruling)) for ruling in given.adjustments),
        warnings=file.warnings,
    )
    return league, given.rosters


def _first_fault(file: TomlFile, error: ValidationError) -> LeagueError:
    fault = error.errors()[0]
    location, details = fault["loc"], fault.get("ctx", {})
    key = next((step for step in reversed(location) if isinstance(step, str)), "")
    if location and isinstance(location[-1], int):
        key = f"each of {key}"
    if "unknown" in details:
        location += (details["unknown"],)
    wording = _PROBLEMS.get(fault["type"], "{key} is not valid. Correct it.")
    return file.error(location, wording.format(key=key, **details))
