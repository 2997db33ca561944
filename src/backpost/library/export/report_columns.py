"""The columns of the tables that come from reports.

Users' sheets and scripts rely on these names and places: add new columns at the end of a table.
"""

from backpost.library.export.column import (
    FLAG,
    INTEGER,
    MATCH_ID,
    NUMBER,
    TEXT,
    Column,
    section,
    vector,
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


def _team(team: str) -> list[Column]:
    own = f"teams.{team}"
    return [
        Column(f"{team}_name", TEXT, "The name that a club or lobby gave the team", f"{own}.name"),
        Column(f"{team}_score", INTEGER, "Final score", f"match.score.{team}"),
        Column(f"{team}_players", TEXT, "Names, joined by a comma", f"rosters.{team}"),
        *section(
            f"{team}_",
            f"{own}.possession",
            ("possession_pct", NUMBER, "Time as the last team to have touched the ball"),
            ("pressure_pct", NUMBER, "Time with the ball in the opponents' half"),
        ),
        *section(
            f"{team}_",
            f"{own}.rotation",
            ("teammate_distance_uu", NUMBER, "Mean distance between teammates"),
        ),
        *section(
            f"{team}_",
            f"commits.{team}",
            ("double_commits", INTEGER, "Times that two teammates closed on the ball"),
            ("severe_double_commits", INTEGER, "Those in which both really went for it"),
        ),
    ]


def _moment(source: str) -> list[Column]:
    return section(
        "",
        source,
        ("frame", INTEGER, "As in the frames table"),
        ("time_s", NUMBER, "Since the match's first frame"),
        ("clock_s", INTEGER, "The game clock: down in regulation, up in overtime"),
        ("overtime", FLAG, "In overtime"),
    )


MATCHES = (
    MATCH_ID,
    _STARTED_AT,
    _LEAGUE,
    _WEEK,
    _MODE,
    _TEAM_SIZE,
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
    *_team("orange"),
    _COMPLETE,
    Column("disputed", FLAG, "Another copy of the replay tells the match differently", "disputed"),
    Column("tags", TEXT, "Its tags in the library, joined by a comma", "tags"),
    Column("warnings", TEXT, "The report's warnings, one after another", "warning_text"),
    Column("alarms", TEXT, "The audit's alarms, one after another", "alarm_text"),
    Column("guid", TEXT, "The game's id for the match, if it gave one", "match.guid"),
    Column("sha256", TEXT, "Of the replay file", "sha256"),
    Column("file", TEXT, "Where the replay was read from", "file"),
)

PLAYERS = (
    MATCH_ID,
    _STARTED_AT,
    _LEAGUE,
    _WEEK,
    _MODE,
    _TEAM_SIZE,
    _COMPLETE,
    Column("player_id", TEXT, "Platform and account, as in steam:7656...", "player.id"),
    Column("person_id", TEXT, "The same, or the main account if it was merged", "person_id"),
    Column("player_name", TEXT, "In this match; names change and repeat", "player.name"),
    Column("team", TEXT, "blue or orange", "player.team"),
    Column("team_name", TEXT, "The name that a club or lobby gave the team", "team_name"),
    Column("won", FLAG, "Unknown if the match has no winner, or ended early", "won"),
    *section(
        "",
        "player",
        ("platform", TEXT, "Steam, Epic and so on"),
        ("is_ai", FLAG, "One of the game's own computer players"),
        ("split_screen", FLAG, "A guest on another player's screen"),
        ("played_s", NUMBER, "Live play with a car"),
    ),
    *section(
        "",
        "player.scoreboard",
        ("score", INTEGER, "Points on the scoreboard"),
        ("goals", INTEGER, "On the scoreboard"),
        ("assists", INTEGER, "On the scoreboard"),
        ("saves", INTEGER, "On the scoreboard"),
        ("shots", INTEGER, "On the scoreboard"),
    ),
    *section(
        "boost_",
        "player.boost",
        ("average_pct", NUMBER, "Mean amount in the tank"),
        ("zero_pct", NUMBER, "Time with an empty tank"),
        ("full_pct", NUMBER, "Time with a full tank"),
        ("collected", NUMBER, "What went into the tank; a full one is 100"),
        ("consumed", NUMBER, "What was used"),
        ("collected_per_min", NUMBER, "Collected, for each minute played"),
        ("consumed_per_min", NUMBER, "Used, for each minute played"),
        ("big_pads", INTEGER, "Big pads taken"),
        ("small_pads", INTEGER, "Small pads taken"),
        ("stolen", NUMBER, "Collected in the opponents' half"),
        ("big_pads_stolen", INTEGER, "Big pads taken there"),
        ("small_pads_stolen", INTEGER, "Small pads taken there"),
        ("overfill", NUMBER, "What pads offered that did not fit in the tank"),
        ("consumed_supersonic", NUMBER, "Used while already supersonic"),
    ),
    *section(
        "kickoff_",
        "player.kickoff",
        ("count", INTEGER, "Kickoffs taken part in"),
        ("pre_held", INTEGER, "Those with full throttle before the countdown ended"),
        ("reaction_mean_s", NUMBER, "From the countdown's end to throttle, if it was neutral"),
        ("reaction_sd_s", NUMBER, "Its standard deviation"),
        ("steer_variability", NUMBER, "0 if every kickoff's steering was the same, at most 1"),
        ("throttle_variability", NUMBER, "The same for throttle"),
    ),
    *section(
        "rotation_",
        "player.rotation",
        ("chase_pct", NUMBER, "Time closing on a nearby ball while a teammate was nearer"),
        ("offensive_pct", NUMBER, "Time in the opponents' half"),
        ("defensive_pct", NUMBER, "Time in the own half"),
        ("momentum_events", INTEGER, "Runs of a second or more upfield in the opponents' half"),
        ("back_post_pct", NUMBER, "Of time retreating near the own goal, that at the back post"),
    ),
    *section(
        "movement_",
        "player.movement",
        ("average_speed_uups", NUMBER, "Mean speed"),
        ("distance_uu", NUMBER, "Distance covered"),
        ("slow_s", NUMBER, "Time under 1,410 uu/s"),
        ("boost_speed_s", NUMBER, "Time between that and supersonic"),
        ("supersonic_s", NUMBER, "Time at 2,200 uu/s or more"),
        ("ground_s", NUMBER, "Time on the floor"),
        ("low_air_s", NUMBER, "Time above it up to 840 uu, walls included"),
        ("high_air_s", NUMBER, "Time higher than that"),
        ("powerslides", INTEGER, "Handbrake presses on the floor"),
        ("powerslide_s", NUMBER, "Their total length"),
    ),
    *section(
        "positioning_",
        "player.positioning",
        ("defensive_third_pct", NUMBER, "Time in the own third"),
        ("middle_third_pct", NUMBER, "Time in the middle third"),
        ("offensive_third_pct", NUMBER, "Time in the opponents' third"),
        ("defensive_half_pct", NUMBER, "Time in the own half, at any team size"),
        ("offensive_half_pct", NUMBER, "Time in the opponents' half, at any team size"),
        ("behind_ball_pct", NUMBER, "Time nearer the own goal line than the ball was"),
        ("most_back_pct", NUMBER, "Time as the team's furthest back"),
        ("most_forward_pct", NUMBER, "Time as the team's furthest forward"),
        ("first_man_pct", NUMBER, "Time as the team's nearest to the ball"),
        ("second_man_pct", NUMBER, "Time as its second nearest"),
        ("third_man_pct", NUMBER, "Time as its third nearest"),
        ("ball_distance_uu", NUMBER, "Mean distance to the ball"),
        ("teammate_distance_uu", NUMBER, "Mean distance to teammates"),
    ),
    *section(
        "demos_",
        "player.demos",
        ("inflicted", INTEGER, "Demolitions of others"),
        ("taken", INTEGER, "Times demolished"),
    ),
    *section(
        "bumps_",
        "player.bumps",
        ("inflicted", INTEGER, "Bumps of others"),
        ("taken", INTEGER, "Times bumped"),
    ),
    *section(
        "touches_",
        "player.touches",
        ("count", INTEGER, "The player's rows in the touches table"),
        ("passes", INTEGER, "Those whose outcome was a pass"),
        ("passes_received", INTEGER, "Those that followed a pass"),
        ("turnovers", INTEGER, "Those whose outcome was a turnover"),
        ("challenges", INTEGER, "Those whose outcome was a challenge"),
        ("aerials", INTEGER, "Those that were aerial"),
    ),
    *section(
        "awards_",
        "player.awards",
        ("touches", INTEGER, "Touches that the game gave points for"),
        ("clears", INTEGER, "Clears that it gave points for"),
        ("centres", INTEGER, "Centres that it gave points for"),
        ("epic_saves", INTEGER, "Epic saves that it gave points for"),
        ("bonuses", INTEGER, "Style and milestone bonuses"),
        ("unexplained_points", INTEGER, "Points that no known award accounts for"),
    ),
    *section(
        "ping_",
        "player.ping",
        ("average_ms", NUMBER, "Mean ping"),
        ("highest_ms", NUMBER, "Highest ping"),
    ),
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
)

GOALS = (
    MATCH_ID,
    Column("goal", INTEGER, "Its place among the goals in the replay, from 1", "number"),
    *_moment("goal"),
    Column("team", TEXT, "The team that it counted for", "goal.team"),
    Column("scorer_id", TEXT, "Unknown for an own goal that the team never touched", "goal.scorer"),
    Column("scorer_name", TEXT, "In this match", "goal.scorer_name"),
    Column("assister_id", TEXT, "Who was given the assist, if anyone", "goal.assister"),
    Column("assister_name", TEXT, "In this match", "assister_name"),
    Column("blue_score", INTEGER, "After the goal", "goal.score_after.blue"),
    Column("orange_score", INTEGER, "After the goal", "goal.score_after.orange"),
    *vector("ball_{}_uu", "The ball's {} as the goal counted", "goal.position_uu"),
    Column("ball_speed_uups", NUMBER, "Its speed then", "goal.ball_speed_uups"),
    *vector("shot_{}_uu", "Its {} at the team's last touch", "goal.sequence.shot_position_uu"),
    *section(
        "",
        "goal.sequence",
        ("shot_speed_uups", NUMBER, "Its speed after that touch"),
        ("shot_distance_uu", NUMBER, "From there to the middle of the goal, along the floor"),
    ),
    *section(
        "move_",
        "goal.sequence",
        ("passes", INTEGER, "Passes since the opponents last had the ball"),
        ("duration_s", NUMBER, "From the move's first touch to the goal"),
        ("from_kickoff", FLAG, "The opponents had not touched the ball since the kickoff"),
    ),
)

TOUCHES = (
    MATCH_ID,
    Column("touch", INTEGER, "Its place in the match, from 1", "number"),
    *_moment("touch"),
    Column("player_id", TEXT, "As in the players table", "touch.player"),
    Column("player_name", TEXT, "In this match", "player_name"),
    Column("team", TEXT, "blue or orange", "touch.team"),
    *vector("ball_{}_uu", "The ball's {}", "touch.position_uu"),
    *section(
        "",
        "touch",
        ("ball_speed_uups", NUMBER, "Its speed as it left"),
        ("aerial", FLAG, "The car was above 300 uu and not on a wall"),
        ("outcome", TEXT, "goal, pass, kept, challenge, turnover or none"),
    ),
)
