"""The detail behind the default report, one function for each command that shows some."""

from rich.text import Text

from backpost.analysis.goals import GoalReport
from backpost.cli.views import match_tables
from backpost.cli.views.match_tables import (
    Blocks,
    Column,
    clock,
    kph,
    missing,
    player_name,
    player_table,
    team_name,
)
from backpost.cli.views.terminal import bullets, number, styled, table
from backpost.match.teams import TEAMS
from backpost.report.results import PlayerReport, Report

_SHORT_NAME = 16


def _percent(value: float | None) -> str:
    return number(value, 0, "%")


def _share_of_play(player: PlayerReport, seconds: float | None) -> str:
    return _percent(None if seconds is None else 100 * seconds / (player.played_s or 1))


def boost(report: Report) -> Blocks:
    if missing(report, "Boost", "boost"):
        return match_tables.boost(report)

    def quarter(index: int) -> Column:
        heading = f"{25 * index}-{25 * index + 25}"
        return heading, lambda p: _percent((p.boost.quarters_pct or [None] * 4)[index])

    return [
        *match_tables.boost(report),
        player_table(
            report,
            "Boost economy",
            ("Got a\nminute", lambda p: number(p.boost.collected_per_min)),
            ("Used a\nminute", lambda p: number(p.boost.consumed_per_min)),
            ("Stolen", lambda p: number(p.boost.stolen)),
            ("Big pads\nstolen", lambda p: p.boost.big_pads_stolen),
            ("Overfill", lambda p: number(p.boost.overfill)),
            ("Used while\nsupersonic", lambda p: number(p.boost.consumed_supersonic)),
        ),
        player_table(report, "Time in each quarter of the tank", *map(quarter, range(4))),
    ]


def kickoff(report: Report) -> Blocks:
    rows = []
    for outcome in report.kickoffs or ():
        takers = [role for role in outcome.players if role.went]
        goal = team_name(outcome.goal_for).append(f" {number(outcome.goal_after_s)} s")
        for index, role in enumerate(takers):
            first = index == 0
            rows.append(
                [
                    clock(outcome) if first else "",
                    player_name(report, role.player, _SHORT_NAME),
                    role.spawn,
                    number(role.time_to_ball_s, 2),
                    number(role.boost_left_pct),
                    team_name(outcome.gained) if first else "",
                    goal if first and outcome.goal_for else "",
                ]
            )
        if not takers:
            rows.append([clock(outcome), "nobody went", "", "", "", "", ""])
    columns = ["Clock", "Went", "From", "To ball s", "Boost left", "Gained", "Goal"]
    return [
        *match_tables.kickoff(report),
        table("Each kickoff", columns, rows, left=3) if rows else None,
    ]


def rotation(report: Report) -> Blocks:
    minutes, severe = [], []
    for team in TEAMS:
        figures = report.teams[team].rotation
        minutes += [
            [
                team_name(team),
                f"{minute.minute}{' (OT)' if minute.overtime else ''}",
                number(minute.teammate_distance_uu),
                _percent(minute.offensive_pct),
                _percent(minute.chase_pct),
            ]
            for minute in figures.per_minute or ()
        ]
        severe += [commit for commit in figures.double_commits or () if commit.severe]
    commits = [
        [clock(commit), *(player_name(report, player) for player in commit.players)]
        for commit in sorted(severe, key=lambda commit: commit.frame or 0)
    ]
    columns = ["Team", "Minute", "Spacing uu", "Attacking", "Chasing"]
    return [
        *match_tables.rotation(report),
        table("By minute", columns, minutes, left=2) if minutes else None,
        table("Severe double commits", ["Clock", "Player", "With"], commits, left=3)
        if commits
        else None,
    ]


def stats(report: Report) -> Blocks:
    if reason := missing(report, "Stats"):
        return [reason]
    reasons = [f"{subject}: {why}." for subject, why in report.unavailable.items()]
    return [
        *_movement(report),
        *_positioning(report),
        *_ball_and_cars(report),
        *boost(report)[1:],
        bullets("Why some figures are missing", reasons),
    ]


def _movement(report: Report) -> Blocks:
    return [
        player_table(
            report,
            "Speed",
            ("Average\nuu/s", lambda p: number(p.movement.average_speed_uups)),
            ("Distance\nuu", lambda p: number(p.movement.distance_uu)),
            ("Slow", lambda p: _share_of_play(p, p.movement.slow_s)),
            ("Boost\nspeed", lambda p: _share_of_play(p, p.movement.boost_speed_s)),
            ("Super-\nsonic", lambda p: _share_of_play(p, p.movement.supersonic_s)),
            ("Power-\nslides", lambda p: p.movement.powerslides),
        ),
        player_table(
            report,
            "Height and distance",
            ("Ground", lambda p: _share_of_play(p, p.movement.ground_s)),
            ("Low air", lambda p: _share_of_play(p, p.movement.low_air_s)),
            ("High air", lambda p: _share_of_play(p, p.movement.high_air_s)),
            ("To ball uu", lambda p: number(p.positioning.ball_distance_uu)),
            ("To mates uu", lambda p: number(p.positioning.teammate_distance_uu)),
        ),
    ]


def _positioning(report: Report) -> Blocks:
    return [
        player_table(
            report,
            "Place on the pitch",
            ("Own\nthird", lambda p: _percent(p.positioning.defensive_third_pct)),
            ("Middle\nthird", lambda p: _percent(p.positioning.middle_third_pct)),
            ("Their\nthird", lambda p: _percent(p.positioning.offensive_third_pct)),
            ("Own\nhalf", lambda p: _percent(p.positioning.defensive_half_pct)),
            ("Behind\nthe ball", lambda p: _percent(p.positioning.behind_ball_pct)),
        ),
        player_table(
            report,
            "Place in the team",
            ("Most\nback", lambda p: _percent(p.positioning.most_back_pct)),
            ("Most\nforward", lambda p: _percent(p.positioning.most_forward_pct)),
            ("First\nman", lambda p: _percent(p.positioning.first_man_pct)),
            ("Second\nman", lambda p: _percent(p.positioning.second_man_pct)),
            ("Third\nman", lambda p: _percent(p.positioning.third_man_pct)),
        )
        if (report.match.team_size or 0) > 1
        else None,
    ]


def _ball_and_cars(report: Report) -> Blocks:
    return [
        player_table(
            report,
            "On the ball",
            ("Touches", lambda p: p.touches.count),
            ("Passes", lambda p: p.touches.passes),
            ("Turn-\novers", lambda p: p.touches.turnovers),
            ("Aerials", lambda p: p.touches.aerials),
            ("Clears", lambda p: p.awards.clears),
            ("Centres", lambda p: p.awards.centres),
            ("Epic\nsaves", lambda p: p.awards.epic_saves),
        ),
        player_table(
            report,
            "Contact and connection",
            ("Demos\ngiven", lambda p: p.demos.inflicted),
            ("\ntaken", lambda p: p.demos.taken),
            ("Bumps\ngiven", lambda p: p.bumps.inflicted),
            ("\ntaken", lambda p: p.bumps.taken),
            ("Ping ms\naverage", lambda p: number(p.ping.average_ms)),
            ("\nhighest", lambda p: number(p.ping.highest_ms)),
        ),
    ]


def goals(report: Report) -> Blocks:
    if not report.goals:
        return ["No goals."]
    if reason := missing(report, "Goal sequences", "touches"):
        return [*match_tables.goal_list(report), reason]
    return [block for goal in report.goals for block in _goal(report, goal)]


def _goal(report: Report, goal: GoalReport) -> Blocks:
    score = match_tables.running_score(goal)
    scorer = player_name(report, goal.scorer) if goal.scorer else styled("no scorer")
    lines = [
        Text.assemble(
            styled(f"{clock(goal)}  {score}  ", "bold"), team_name(goal.team), ": ", scorer
        )
    ]
    move = goal.sequence
    if move is None:
        return [
            Text("\n").join([*lines, styled("The scoring team was not seen to touch the ball.")])
        ]
    names = [player_name(report, touch.player, _SHORT_NAME) for touch in move.touches]
    chain = [name for name, last in zip(names, [None, *names], strict=False) if name != last]
    origin = "the kickoff" if move.from_kickoff else "winning the ball"
    distance = "" if move.shot_distance_uu is None else f" from {number(move.shot_distance_uu)} uu"
    lines += [
        styled(
            f"{number(move.duration_s, 1)} s from {origin}; touches: {len(move.touches)}, "
            f"passes: {move.passes}."
        ),
        styled(f"Shot at {kph(move.shot_speed_uups)} km/h{distance}."),
        *([Text(" > ").join(chain)] if len(chain) > 1 else []),
    ]
    rows = [
        [
            player_name(report, defender.player),
            "demolished"
            if defender.demolished
            else "goal-side"
            if defender.goal_side
            else "upfield",
            number(defender.goal_distance_uu),
            number(defender.boost_pct),
        ]
        for defender in sorted(move.defenders, key=lambda d: d.goal_distance_uu or float("inf"))
    ]
    columns = ["Defender at the shot", "Was", "From goal uu", "Boost"]
    return [Text("\n").join(lines), table(None, columns, rows, left=2) if rows else None]
