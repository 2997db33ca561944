"""The columns of the tables that have a row for each event.

A column's source is a path in a row of `table_rows.event_rows`. Users' sheets and scripts rely on
the columns' names and places, so new ones go at the end.
"""

from backpost.report.figure_columns import LEAGUE_PLACE, LEAGUE_TEAM
from backpost.tables.columns import (
    FLAG,
    INTEGER,
    MATCH_ID,
    NUMBER,
    TEXT,
    Column,
    Kind,
    section,
    vector,
)


def _fields(*fields: tuple[str, Kind, str]) -> list[Column]:
    return section("", "event", *fields)


_TIME = _fields(
    ("frame", INTEGER, "As in the frames table"),
    ("time_s", NUMBER, "Since the match's first frame"),
)
_MOMENT = _TIME + _fields(
    ("clock_s", INTEGER, "The game clock: down in regulation, up in overtime"),
    ("overtime", FLAG, "In overtime"),
)


def _key(number: str) -> list[Column]:
    return [MATCH_ID, Column(number, INTEGER, "Its place in the match, from 1", "number")]


def _person(role: str, meaning: str = "As in the players table") -> list[Column]:
    """Return the id and the name of the player whom the event's field `role` names."""
    return [
        Column(f"{role}_id", TEXT, meaning, f"event.{role}"),
        Column(f"{role}_name", TEXT, "In this match", f"people.{role}.name"),
    ]


def _team(meaning: str = "blue or orange") -> Column:
    return Column("team", TEXT, meaning, "team")


_PLAYER = (*_person("player"), _team())
_AT_THE_BALL = (
    *vector("ball_{}_uu", "The ball's {}", "event.position_uu"),
    *_fields(("ball_speed_uups", NUMBER, "Its speed as it left")),
)

GOALS = (
    *_key("goal"),
    *_MOMENT,
    _team("The team that it counted for"),
    Column(
        "scorer_id", TEXT, "Unknown for an own goal that the team never touched", "event.scorer"
    ),
    *_fields(("scorer_name", TEXT, "In this match")),
    *_person("assister", "Who was given the assist, if anyone"),
    Column("blue_score", INTEGER, "After the goal", "event.score_after.blue"),
    Column("orange_score", INTEGER, "After the goal", "event.score_after.orange"),
    *vector("ball_{}_uu", "The ball's {} as the goal counted", "event.position_uu"),
    *_fields(("ball_speed_uups", NUMBER, "Its speed then")),
    *vector("shot_{}_uu", "Its {} at the team's last touch", "event.sequence.shot_position_uu"),
    *section(
        "",
        "event.sequence",
        ("shot_speed_uups", NUMBER, "Its speed after that touch"),
        ("shot_distance_uu", NUMBER, "From there to the middle of the goal, along the floor"),
    ),
    *section(
        "move_",
        "event.sequence",
        ("passes", INTEGER, "Passes since the opponents last had the ball"),
        ("duration_s", NUMBER, "From the move's first touch to the goal"),
        ("from_kickoff", FLAG, "The opponents had not touched the ball since the kickoff"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
    *_fields(
        ("xg", NUMBER, "That of the team's last touch"),
        ("mechanics", TEXT, "The mechanics that made it, if any, joined by a comma"),
    ),
)

GOAL_DEFENDERS = (
    *_key("goal"),
    *_MOMENT,
    *_PLAYER,
    *vector("{}_uu", "The defender's {} at the shot", "event.position_uu"),
    *_fields(
        ("goal_distance_uu", NUMBER, "From their own goal"),
        ("boost_pct", NUMBER, "The amount in their tank"),
        ("goal_side", FLAG, "Nearer to their own goal line than the ball"),
        ("last_defender", FLAG, "The nearest to their own goal; unknown if it has no posts"),
        ("demolished", FLAG, "They had no car, and so no place and no boost"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

TOUCHES = (
    *_key("touch"),
    *_MOMENT,
    *_PLAYER,
    *_AT_THE_BALL,
    *_fields(
        ("aerial", FLAG, "The car was above 300 uu and not on a wall"),
        ("outcome", TEXT, "goal, save, pass, kept, challenge, turnover or none"),
        ("xg", NUMBER, "The chance, just before it, that it would be the scoring touch"),
        ("threat_added", NUMBER, "What it added for its team, in goals"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

SHOTS = (
    *_key("shot"),
    *_MOMENT,
    *_PLAYER,
    *_AT_THE_BALL,
    *_fields(
        ("xg", NUMBER, "That of its touch"),
        ("scored", FLAG, "It led to a goal"),
        ("goal_frame", INTEGER, "That goal's frame"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

SAVES = (*_key("save"), *_MOMENT, *_PLAYER, *_AT_THE_BALL, LEAGUE_TEAM, *LEAGUE_PLACE)

KICKOFFS = (
    *_key("kickoff"),
    *_MOMENT,
    *_fields(("first_touch_s", NUMBER, "From the countdown's end to the first touch")),
    *_person("first_toucher", "Unknown if no touch was found"),
    Column("first_toucher_team", TEXT, "blue or orange", "people.first_toucher.team"),
    *_fields(
        ("gained", TEXT, "The team that came out ahead, unless the ball stayed near the middle"),
        ("goal_for", TEXT, "The team that scored within 10 s of the first touch, if any"),
        ("goal_after_s", NUMBER, "How long that took"),
    ),
    *LEAGUE_PLACE,
)

KICKOFF_PLAYERS = (
    *_key("kickoff"),
    *_MOMENT,
    *_PLAYER,
    *_fields(
        ("spawn", TEXT, "centre, back left, back right, left corner or right corner"),
        ("went", FLAG, "They went for the ball"),
        ("time_to_ball_s", NUMBER, "From the countdown's end until they reached it"),
        ("boost_left_pct", NUMBER, "The amount in their tank at the first touch"),
        ("speed_flip", FLAG, "They made a speed flip on the way"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)


def _collisions(number: str) -> tuple[Column, ...]:
    return (
        *_key(number),
        *_MOMENT,
        *_person("attacker"),
        Column("attacker_team", TEXT, "blue or orange", "people.attacker.team"),
        *_person("victim"),
        Column("victim_team", TEXT, "blue or orange", "people.victim.team"),
        *vector("{}_uu", "The victim's {}", "event.position_uu"),
        *LEAGUE_PLACE,
    )


DEMOLITIONS, BUMPS = _collisions("demolition"), _collisions("bump")

PICKUPS = (
    *_key("pickup"),
    *_MOMENT,
    *_PLAYER,
    *_fields(("pad", INTEGER, "The pad's place in the report's `pads`, from 0")),
    *section(
        "",
        "event.place",
        ("x_uu", NUMBER, "The pad's x"),
        ("y_uu", NUMBER, "The pad's y"),
        ("big", FLAG, "It fills the tank"),
    ),
    *_fields(
        ("stolen", FLAG, "It lies in the opponents' half. The halfway pads are nobody's"),
        ("gained_pct", NUMBER, "The boost that fitted in the tank"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

MECHANICS = (
    *_key("mechanic"),
    *_MOMENT,
    *_PLAYER,
    *_fields(
        ("kind", TEXT, "flip_reset, speed_flip, flick and so on"),
        ("detail", TEXT, "reverse, for a reverse flick"),
        ("end_frame", INTEGER, "Its last frame"),
        ("outcome", TEXT, "goal, shot or none; unknown for a way of moving, such as a speed flip"),
        ("threat_gained", NUMBER, "The sum of its touches' `threat_added`, in goals"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

FIFTY_FIFTIES = (
    *_key("fifty_fifty"),
    *_MOMENT,
    *_person("blue_player"),
    *_person("orange_player"),
    *_fields(
        ("winner", TEXT, "blue or orange, unless the ball went sideways or nowhere"),
        ("end_frame", INTEGER, "The frame at which the ball was judged"),
    ),
    Column("at_kickoff", FLAG, "It was at a kickoff", "event.kickoff"),
    *LEAGUE_PLACE,
)

DOUBLE_COMMITS = (
    *_key("double_commit"),
    *_MOMENT,
    *_PLAYER,
    *_person("teammate"),
    *_fields(
        ("distance_uu", NUMBER, "Their mean distance to the ball"),
        ("severe", FLAG, "Both really went for it"),
        ("severe_frame", INTEGER, "The frame of the touch that they went for"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

LAPSES = (
    *_key("lapse"),
    *_MOMENT,
    *_PLAYER,
    *_fields(
        ("kind", TEXT, "empty_tank, caught_upfield, giveaway, fifty_lost or beaten_in_air"),
        ("lasted_s", NUMBER, "For a spell, how long it had gone on by its most dangerous moment"),
        ("cost", NUMBER, "The rise in the opponents' threat, in goals"),
        ("goal_frame", INTEGER, "The frame of the goal that followed, if one did"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

SCORE_TIMELINE = (
    *_key("change"),
    *_MOMENT,
    *_PLAYER,
    *_fields(
        ("points", INTEGER, "The change in the player's score"),
        ("awards", TEXT, "What it was paid for, such as touch or save, joined by a comma"),
        ("unexplained", INTEGER, "The points that no award accounts for"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

VALUE = (
    MATCH_ID,
    *_TIME,
    *_fields(
        ("blue_scores", NUMBER, "The chance that blue scores within 10 s, from 0 to 1"),
        ("orange_scores", NUMBER, "The chance that orange does"),
        ("blue_wins", NUMBER, "The chance that blue wins the match"),
    ),
    *LEAGUE_PLACE,
)

TURNING_POINTS = (
    *_key("turning_point"),
    *_MOMENT,
    *_fields(("kind", TEXT, "goal, save or miss")),
    _team("The team that it favoured, and so for a miss the defenders"),
    *_person("player", "The scorer, the saver, or the attacker who missed"),
    *_fields(
        ("start_frame", INTEGER, "Where to start watching"),
        ("blue_wins_before", NUMBER, "The chance that blue wins, before it"),
        ("blue_wins_after", NUMBER, "That chance after it"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

BOT_STRETCHES = (
    *_key("stretch"),
    *_MOMENT,
    *_PLAYER,
    Column("end_frame", INTEGER, "Its last frame", "event.end.frame"),
    *_fields(("played_s", NUMBER, "The live play in it")),
    Column(
        "suspicion", NUMBER, "1 is the line for a review. It is not proof", "event.suspicion.value"
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)

TAKEAWAYS = (
    *_key("takeaway"),
    *_fields(("kind", TEXT, "What it is about, such as turning_point")),
    _team(),
    *_person("player", "Unknown if it speaks of the team"),
    *_fields(
        ("text", TEXT, "The sentence"),
        ("cost", NUMBER, "The threat lost in the moments that it speaks of, in goals"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
)
