"""The tables that `stats`, `goals`, `boost`, `kickoff` and `rotation` print."""

from rich.text import Text

from backpost.analysis.goals import GoalReport
from backpost.cli.views import match_tables
from backpost.cli.views.figure_tables import (
    cell,
    clock,
    heading,
    player_name,
    player_table,
    team_name,
)
from backpost.cli.views.match_tables import kph, missing
from backpost.cli.views.terminal import Blocks, bullets, number, styled, table
from backpost.match.teams import TEAMS
from backpost.report.figures import minute_figures
from backpost.report.results import Report

_SHORT_NAME = 16


def boost(report: Report) -> Blocks:
    return [*match_tables.boost(report), *_boost_economy(report)]


def _boost_economy(report: Report) -> Blocks:
    if missing(report, "Boost", "boost"):
        return []
    quarters = [
        [
            player_name(report, p.id),
            *(number(pct, 0, "%") for pct in p.boost.quarters_pct or [None] * 4),
        ]
        for p in report.players
        if p.played_s
    ]
    columns = ["Player", "0-25", "25-50", "50-75", "75-100"]
    return [
        player_table(
            report,
            "Boost economy",
            "boost.collected_per_min",
            "boost.consumed_per_min",
            "boost.stolen",
            "boost.big_pads_stolen",
            "boost.overfill",
            "boost.consumed_supersonic",
        ),
        table("Time in each quarter of the tank", columns, quarters),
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
                    f"{role.spawn or ''} *".strip() if role.speed_flip else role.spawn,
                    number(role.time_to_ball_s, 2),
                    number(role.boost_left_pct),
                    team_name(outcome.gained) if first else "",
                    goal if first and outcome.goal_for else "",
                ]
            )
        if not takers:
            rows.append([clock(outcome), "nobody went", "", "", "", "", ""])
    flipped = any(r.went and r.speed_flip for k in report.kickoffs or () for r in k.players)
    columns = ["Clock", "Went", "From", "To ball s", "Boost left", "Gained", "Goal"]
    return [
        *match_tables.kickoff(report),
        table("Each kickoff", columns, rows, left=3) if rows else None,
        styled("* with a speed flip", "dim") if flipped else None,
    ]


def rotation(report: Report) -> Blocks:
    minutes, severe = [], []
    for team in TEAMS:
        figures = report.teams[team].rotation
        minutes += [
            [
                team_name(team),
                f"{minute.minute}{' (OT)' if minute.overtime else ''}",
                *(
                    cell(figure, getattr(minute, field))
                    for field, figure in minute_figures().items()
                ),
            ]
            for minute in figures.per_minute or ()
        ]
        severe += [commit for commit in figures.double_commits or () if commit.severe]
    commits = [
        [clock(commit), *(player_name(report, player) for player in commit.players)]
        for commit in sorted(severe, key=lambda commit: commit.frame or 0)
    ]
    columns = ["Team", "Minute", *map(heading, minute_figures().values())]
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
        *_boost_economy(report),
        bullets("Why some figures are missing", reasons),
    ]


def _movement(report: Report) -> Blocks:
    return [
        player_table(
            report,
            "Speed",
            "movement.average_speed_uups",
            "movement.distance_uu",
            "movement.slow_s",
            "movement.boost_speed_s",
            "movement.supersonic_s",
            "movement.powerslides",
            seconds_as_share=True,
        ),
        player_table(
            report,
            "Height and distance",
            "movement.ground_s",
            "movement.low_air_s",
            "movement.high_air_s",
            "positioning.ball_distance_uu",
            "positioning.teammate_distance_uu",
            seconds_as_share=True,
        ),
    ]


def _positioning(report: Report) -> Blocks:
    return [
        player_table(
            report,
            "Place on the pitch",
            "positioning.defensive_third_pct",
            "positioning.middle_third_pct",
            "positioning.offensive_third_pct",
            "positioning.defensive_half_pct",
            "positioning.behind_ball_pct",
        ),
        player_table(
            report,
            "Place in the team",
            "positioning.most_back_pct",
            "positioning.most_forward_pct",
            "positioning.first_man_pct",
            "positioning.second_man_pct",
            "positioning.third_man_pct",
        )
        if (report.match.team_size or 0) > 1
        else None,
    ]


def _ball_and_cars(report: Report) -> Blocks:
    return [
        player_table(
            report,
            "On the ball",
            "touches.count",
            "touches.passes",
            "touches.turnovers",
            "touches.aerials",
            "awards.clears",
            "awards.centres",
            "awards.epic_saves",
        ),
        player_table(
            report,
            "Contact and connection",
            "demos.inflicted",
            "demos.taken",
            "bumps.inflicted",
            "bumps.taken",
            "ping.average_ms",
            "ping.highest_ms",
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
    if goal.mechanics:
        lines[0].append(f" ({', '.join(goal.mechanics).replace('_', ' ')})")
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
