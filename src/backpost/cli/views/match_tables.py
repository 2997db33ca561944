"""The parts of a match's default report in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from backpost.analysis.goals import GoalReport
from backpost.analysis.view import KPH_PER_UUPS, clock_text
from backpost.cli.views import bots
from backpost.cli.views.figure_tables import clock, player_name, player_table, team_name, team_table
from backpost.cli.views.terminal import TEAM_STYLES, UNKNOWN, Blocks, bullets, number, styled, table
from backpost.fairplay.bots.classic import ERROR_RATE
from backpost.match.teams import TEAMS
from backpost.report.figures import player_figures
from backpost.report.results import Report


def running_score(goal: GoalReport) -> str:
    score = goal.score_after
    return UNKNOWN if score.blue is None else f"{score.blue}-{score.orange}"


def kph(speed_uups: float | None) -> str:
    return number(None if speed_uups is None else speed_uups * KPH_PER_UUPS)


def missing(report: Report, title: str, *subjects: str) -> Text | None:
    """Say why a table on these subjects cannot be shown, or return None if it can."""
    reason = next(filter(None, map(report.unavailable.get, ("all", "cars", *subjects))), None)
    return Text.assemble(styled(title, "bold"), styled(f": {reason}.")) if reason else None


def headline(report: Report) -> Blocks:
    match = report.match
    size = f"{match.team_size}v{match.team_size}" if match.team_size else None
    when = (match.started_at or "").replace("T", " ")[:16]
    when += " UTC" if (match.started_at or "").endswith("Z") else ""
    length = None if match.duration_s is None else clock_text(round(match.duration_s), False)
    mode = " ".join(filter(None, (match.mode, size)))
    lines = [
        styled(match.title or report.file, "bold"),
        styled(" | ".join(filter(None, (mode, match.playlist, match.map))), "dim"),
        styled(" | ".join(filter(None, (when, length and f"{length} played"))), "dim"),
        styled(match.rules_text, "yellow" if match.mutators else "dim"),
        _result(report),
    ]
    if not report.complete:
        lines.append(styled("Header only: the frames could not be read.", "yellow"))
    return [
        Text("\n").join(line for line in lines if line),
        bullets("Audit alarms: this file may have been edited", report.alarms, "bold red"),
    ]


def _result(report: Report) -> Text:
    match = report.match
    if match.score.blue is None:
        return styled("No team score.")
    blue, orange = (
        styled(report.teams[team].name or team.title(), f"bold {TEAM_STYLES[team]}")
        for team in TEAMS
    )
    outcome = f"{match.winner.title()} wins" if match.winner else "No winner"
    for how, holds in (
        (" by forfeit", match.forfeit),
        (" in overtime", match.overtime),
        (", ended early", match.ended_early),
        (f", uneven teams for {number(match.uneven_s)} s", match.uneven_teams),
    ):
        outcome += how if holds else ""
    return Text.assemble(
        blue, f" {match.score.blue} - {match.score.orange} ", orange, f"   {outcome}"
    )


def takeaways(report: Report) -> Blocks:
    return [bullets("Takeaways", [takeaway.text for takeaway in report.takeaways])]


def scoreboard(report: Report) -> Blocks:
    ranked = sorted(report.players, key=lambda p: (p.team, -(p.scoreboard.score or 0)))
    figures = [figure for figure in player_figures().values() if figure.subject == "scoreboard"]
    rows = [
        [player_name(report, p.id), team_name(p.team), p.platform, *(f.of(p) for f in figures)]
        for p in ranked
    ]
    columns = ["Player", "Team", "Platform", *(figure.short for figure in figures)]
    return [table("Scoreboard", columns, rows, left=3) if rows else None]


def goal_list(report: Report) -> Blocks:
    rows: list[Sequence[object]] = [
        [
            clock(goal),
            running_score(goal),
            player_name(report, goal.scorer)
            if goal.scorer
            else styled(goal.scorer_name or "(no scorer)", TEAM_STYLES[goal.team]),
            player_name(report, goal.assister) if goal.assister else "",
            kph(goal.ball_speed_uups),
        ]
        for goal in report.goals
    ]
    columns = ["Clock", "Score", "Scorer", "Assist", "km/h"]
    return [table("Goals", columns, rows, left=4) if rows else None]


def boost(report: Report) -> Blocks:
    if all(player.boost.average_pct is None for player in report.players):
        return [missing(report, "Boost", "boost")]
    return [
        player_table(
            report,
            "Boost",
            "boost.average_pct",
            "boost.zero_pct",
            "boost.full_pct",
            "boost.collected",
            "boost.consumed",
            "boost.big_pads",
            "boost.small_pads",
        )
    ]


def kickoff(report: Report) -> Blocks:
    return [
        missing(report, "Kickoffs", "kickoff")
        or player_table(
            report,
            "Kickoffs",
            "kickoff.count",
            "kickoff.pre_held",
            "kickoff.reaction_mean_s",
            "kickoff.reaction_sd_s",
            "kickoff.steer_variability",
            "kickoff.throttle_variability",
        )
    ]


def rotation(report: Report) -> Blocks:
    if reason := missing(report, "Rotation", "rotation"):
        return [reason]
    return [
        player_table(
            report,
            "Rotation",
            "rotation.chase_pct",
            "rotation.offensive_pct",
            "rotation.defensive_pct",
            "rotation.momentum_events",
            "rotation.back_post_pct",
        ),
        team_table(
            report,
            None,
            "possession.possession_pct",
            "possession.pressure_pct",
            "rotation.teammate_distance_uu",
            "rotation.double_commits",
            "rotation.severe_double_commits",
        ),
    ]


def fair_play(report: Report) -> Blocks:
    if reason := missing(report, "Fair play"):
        return [reason]
    return [bots.compact_table(report), styled(ERROR_RATE, "dim")]


def summary(report: Report) -> Blocks:
    return [*scoreboard(report), *goal_list(report)]


def overview(report: Report) -> Blocks:
    blocks = summary(report)
    if report.complete:
        blocks += [*boost(report), *kickoff(report), *rotation(report), *fair_play(report)]
    return blocks
