"""The columns of the tables of matches, teams and players.

Users' sheets and scripts rely on the columns' names and places, so new ones go at the end.
"""

from collections.abc import Iterable

from backpost.report.figures import Figure, player_figures, team_figures
from backpost.report.table_rows import TEAM_TOTALS
from backpost.tables.columns import (
    FLAG,
    INTEGER,
    MATCH_ID,
    NUMBER,
    TEXT,
    TIMESTAMP,
    Column,
    section,
)

# The figures that have a fixed place in their tables, in that order. The catalogue's other
# figures follow at the end of each table, so a new figure needs no entry here.
_PLACED_TEAM_FIGURES = """
    possession_pct pressure_pct teammate_distance_uu double_commits severe_double_commits
"""
_PLACED_PLAYER_FIGURES = """
    played_s score goals assists saves shots boost_average_pct boost_zero_pct boost_full_pct
    boost_collected boost_consumed boost_collected_per_min boost_consumed_per_min boost_big_pads
    boost_small_pads boost_stolen boost_big_pads_stolen boost_small_pads_stolen boost_overfill
    boost_consumed_supersonic kickoff_count kickoff_pre_held kickoff_reaction_mean_s
    kickoff_reaction_sd_s kickoff_steer_variability kickoff_throttle_variability rotation_chase_pct
    rotation_offensive_pct rotation_defensive_pct rotation_momentum_events rotation_back_post_pct
    movement_average_speed_uups movement_distance_uu movement_slow_s movement_boost_speed_s
    movement_supersonic_s movement_ground_s movement_low_air_s movement_high_air_s
    movement_powerslides movement_powerslide_s positioning_defensive_third_pct
    positioning_middle_third_pct positioning_offensive_third_pct positioning_defensive_half_pct
    positioning_offensive_half_pct positioning_behind_ball_pct positioning_most_back_pct
    positioning_most_forward_pct positioning_first_man_pct positioning_second_man_pct
    positioning_third_man_pct positioning_ball_distance_uu positioning_teammate_distance_uu
    demos_inflicted demos_taken bumps_inflicted bumps_taken touches_count touches_passes
    touches_passes_received touches_turnovers touches_challenges touches_aerials awards_touches
    awards_clears awards_centres awards_epic_saves awards_bonuses awards_unexplained_points
    ping_average_ms ping_highest_ms
"""
_NEXT_PLAYER_FIGURES = """
    value_xg value_threat_added value_threat_created value_threat_given_away mechanics_flip_resets
    mechanics_speed_flips mechanics_half_flips mechanics_ground_dribbles mechanics_flicks
    mechanics_air_dribbles mechanics_double_taps mechanics_wall_aerials mechanics_wavedashes
    mechanics_fast_aerials mechanics_fifty_fifties mechanics_fifty_fifties_won
    mechanics_fifty_fifties_lost
"""


def _figure_columns(figures: Iterable[Figure], prefix: str = "") -> dict[str, Column]:
    return {
        figure.column: Column(
            prefix + figure.column,
            INTEGER if figure.is_integer else NUMBER,
            figure.meaning,
            f"figures.{prefix}{figure.column}",
        )
        for figure in figures
    }


def _place(unplaced: dict[str, Column], names: str) -> list[Column]:
    """Take the named columns out of `unplaced`, and return them."""
    return [unplaced.pop(name) for name in names.split()]


_PLAYER_FIGURES = _figure_columns(player_figures().values())
_TEAM_FIGURES, _BLUE_FIGURES, _ORANGE_FIGURES = (
    _figure_columns(team_figures().values(), prefix) for prefix in ("", "blue_", "orange_")
)

_STARTED_AT = Column(
    "started_at",
    TEXT,
    "ISO 8601. In UTC if it has a zone; otherwise by the recorder's clock, near the match's end",
    "match.started_at",
)
_MODE = Column("mode", TEXT, "Soccar, Hoops, Rumble and so on", "match.mode")
_TEAM_SIZE = Column("team_size", INTEGER, "Cars a side", "match.team_size")
_LEAGUE = Column("league", TEXT, "The match's league in the library", "league")
_WEEK = Column("week", TEXT, "Its week there", "week")
_COMPLETE = Column("complete", FLAG, "False if only the header could be read", "complete")
_TEAM_NAME = Column("team_name", TEXT, "The name that a club or lobby gave the team", "team_name")
_WON = Column("won", FLAG, "Unknown if the match has no winner", "won")
LEAGUE_PLACE = (
    Column("series_id", TEXT, "The series in its league, as in the standings", "place.series_id"),
    Column("stage", TEXT, "That series' stage, if it is in one", "place.stage"),
    Column("game_number", INTEGER, "Its place among the teams' games that week", "place.number"),
    Column("counts", FLAG, "Its result counts in its league; unknown if in none", "place.counts"),
    Column("stats_count", FLAG, "Its figures count in the season's stats", "place.stats_count"),
    Column("ruling", TEXT, "Why it does not count, or why it was ruled on", "place.reason"),
)
LEAGUE_TEAM = Column("league_team", TEXT, "That side's team in the league", "league_team")
_OF_THE_MATCH = (MATCH_ID, _STARTED_AT, _LEAGUE, _WEEK, _MODE, _TEAM_SIZE)


def _team(team: str) -> list[Column]:
    return [
        Column(
            f"{team}_name",
            TEXT,
            "The name that a club or lobby gave the team",
            f"teams.{team}.name",
        ),
        Column(f"{team}_score", INTEGER, "Final score", f"match.score.{team}"),
        Column(f"{team}_players", TEXT, "Names, joined by a comma", f"rosters.{team}"),
    ]


MATCHES = (
    *_OF_THE_MATCH,
    *section(
        "",
        "match",
        ("title", TEXT, "The replay's name in the game"),
        ("map", TEXT, "The arena's name"),
        ("map_code", TEXT, "The game's code for the arena"),
        ("playlist", TEXT, "The playlist's name"),
        ("playlist_id", INTEGER, "The game's number for the playlist"),
        ("match_type", TEXT, "Online, Private, Tournament and so on"),
        ("duration_s", NUMBER, "Time with the clock running"),
        ("overtime", FLAG, "Went to overtime"),
        ("forfeit", FLAG, "A team gave up"),
        ("ended_early", FLAG, "Stopped with time left, and not by a recorded forfeit"),
        ("restarted", FLAG, "The file holds several games; every table covers the last"),
        ("uneven_teams", FLAG, "One team had more cars for a while"),
        ("uneven_s", NUMBER, "For how long"),
        ("winner", TEXT, "blue or orange"),
    ),
    *_team("blue"),
    *_place(_BLUE_FIGURES, _PLACED_TEAM_FIGURES),
    *_team("orange"),
    *_place(_ORANGE_FIGURES, _PLACED_TEAM_FIGURES),
    _COMPLETE,
    Column("disputed", FLAG, "Another copy of the replay tells the match differently", "disputed"),
    Column("tags", TEXT, "Its tags in the library, joined by a comma", "tags"),
    Column("warnings", TEXT, "The report's warnings, one after another", "warning_text"),
    Column("alarms", TEXT, "The audit's alarms, one after another", "alarm_text"),
    Column("guid", TEXT, "The game's id for the match, if it gave one", "match.guid"),
    Column("sha256", TEXT, "Of the replay file", "sha256"),
    Column("file", TEXT, "Where the replay was read from", "file"),
    Column("blue_team", TEXT, "The league's team that played blue", "place.blue"),
    Column("orange_team", TEXT, "The league's team that played orange", "place.orange"),
    *LEAGUE_PLACE,
    *TIMESTAMP,
    *_place(_BLUE_FIGURES, "xg"),
    *_place(_ORANGE_FIGURES, "xg"),
    *_BLUE_FIGURES.values(),
    *_ORANGE_FIGURES.values(),
)

TEAMS = (
    *_OF_THE_MATCH,
    *TIMESTAMP,
    _COMPLETE,
    Column("team", TEXT, "blue or orange", "team"),
    _TEAM_NAME,
    Column("players", TEXT, "Names, joined by a comma", "roster"),
    _WON,
    Column("goals_for", INTEGER, "Its final score", "goals_for"),
    Column("goals_against", INTEGER, "The opponents'", "goals_against"),
    *section(
        "",
        "totals",
        *((name, INTEGER, "The sum of its players'") for name in TEAM_TOTALS),
    ),
    *_place(_TEAM_FIGURES, f"{_PLACED_TEAM_FIGURES} xg"),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
    *_TEAM_FIGURES.values(),
)

PLAYERS = (
    *_OF_THE_MATCH,
    _COMPLETE,
    Column("player_id", TEXT, "Platform and account, as in steam:7656...", "player.id"),
    Column("person_id", TEXT, "The same, or the main account if it was merged", "person_id"),
    Column("player_name", TEXT, "In this match; names change and repeat", "player.name"),
    Column("team", TEXT, "blue or orange", "player.team"),
    _TEAM_NAME,
    _WON,
    *section(
        "",
        "player",
        ("platform", TEXT, "Steam, Epic and so on"),
        ("is_ai", FLAG, "One of the game's own computer players"),
        ("split_screen", FLAG, "A guest on another player's screen"),
    ),
    *_place(_PLAYER_FIGURES, _PLACED_PLAYER_FIGURES),
    *section(
        "bot_",
        "player.bot",
        ("assessment", TEXT, "review, no_evidence or too_short; review is not proof"),
    ),
    *section(
        "bot_classic_",
        "player.bot.classic",
        ("score", NUMBER, "The score of rlr-tools, 0 to 1. It accuses many people wrongly"),
        ("false_flag_pct", NUMBER, "The share of known people whom that score calls bots"),
        ("unique_steer", INTEGER, "Distinct steering values"),
        ("unique_throttle", INTEGER, "Distinct throttle values"),
    ),
    LEAGUE_TEAM,
    *LEAGUE_PLACE,
    *TIMESTAMP,
    *_place(_PLAYER_FIGURES, _NEXT_PLAYER_FIGURES),
    *_PLAYER_FIGURES.values(),
)
