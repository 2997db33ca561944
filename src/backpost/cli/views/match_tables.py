"""The default report's blocks: what a person reads first."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from backpost.analysis.goals import GoalReport
from backpost.analysis.view import KPH_PER_UUPS, Moment, clock_text
from backpost.cli.views.terminal import TEAM_STYLES, UNKNOWN, bullets, number, styled, table
from backpost.match.teams import TEAMS, Team
from backpost.report.results import PlayerReport, Report

if TYPE_CHECKING:
    from rich.console import RenderableType

Blocks = list["RenderableType | None"]
Column = tuple[str, Callable[[PlayerReport], object]]

_NAME_WIDTH = 22
_AI_MARK = " (AI)"


def player_name(report: Report, player_id: str | None, width: int = _NAME_WIDTH) -> Text:
    player = next((p for p in report.players if p.id == player_id), None)
    if player is None:
        return styled(UNKNOWN)
    name = styled(player.name, TEAM_STYLES[player.team])
    name.truncate(width - len(_AI_MARK) * player.is_ai, overflow="ellipsis")
    return name.append(_AI_MARK if player.is_ai else "")


def team_name(team: Team | None) -> Text:
    return styled(team.title(), TEAM_STYLES[team]) if team else styled(UNKNOWN)


def clock(moment: Moment) -> str:
    return clock_text(moment.clock_s, moment.overtime)


def running_score(goal: GoalReport) -> str:
    score = goal.score_after
    return UNKNOWN if score.blue is None else f"{score.blue}-{score.orange}"


def kph(speed_uups: float | None) -> str:
    return number(None if speed_uups is None else speed_uups * KPH_PER_UUPS)


def player_table(report: Report, title: str, *columns: Column) -> "RenderableType":
    """A row for each player who drove, and a column for each (heading, figure)."""
    rows = [
        [player_name(report, player.id), *(cell(player) for _, cell in columns)]
        for player in report.players
        if player.played_s
    ]
    return table(title, ["Player", *(heading for heading, _ in columns)], rows)


def missing(report: Report, title: str, *subjects: str) -> Text | None:
    """The reason that a block is left out, if it is."""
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
    rows = [
        [
            player_name(report, p.id),
            team_name(p.team),
            p.platform,
            *vars(p.scoreboard).values(),
        ]
        for p in ranked
    ]
    columns = ["Player", "Team", "Platform", "Score", "Goals", "Assists", "Saves", "Shots"]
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
            ("Average", lambda p: number(p.boost.average_pct)),
            ("Empty", lambda p: number(p.boost.zero_pct, 0, "%")),
            ("Full", lambda p: number(p.boost.full_pct, 0, "%")),
            ("Collected", lambda p: number(p.boost.collected)),
            ("Used", lambda p: number(p.boost.consumed)),
            ("Big", lambda p: p.boost.big_pads),
            ("Small", lambda p: p.boost.small_pads),
        )
    ]


def kickoff(report: Report) -> Blocks:
    return [
        missing(report, "Kickoffs", "kickoff")
        or player_table(
            report,
            "Kickoffs",
            ("Count", lambda p: p.kickoff.count),
            ("Throttle\npre-held", lambda p: p.kickoff.pre_held),
            ("Reaction\nmean s", lambda p: number(p.kickoff.reaction_mean_s, 2)),
            ("\nSD s", lambda p: number(p.kickoff.reaction_sd_s, 2)),
            ("Varies:\nsteer", lambda p: number(p.kickoff.steer_variability, 2)),
            ("\nthrottle", lambda p: number(p.kickoff.throttle_variability, 2)),
        )
    ]


def rotation(report: Report) -> Blocks:
    if reason := missing(report, "Rotation", "rotation"):
        return [reason]
    teams = []
    for team in TEAMS:
        figures, play = report.teams[team].rotation, report.teams[team].possession
        commits = figures.double_commits or ()
        teams.append(
            [
                team_name(team),
                number(play.possession_pct, 0, "%"),
                number(play.pressure_pct, 0, "%"),
                number(figures.teammate_distance_uu),
                len(commits),
                None if report.touches is None else sum(bool(c.severe) for c in commits),
            ]
        )
    return [
        player_table(
            report,
            "Rotation",
            ("Chasing", lambda p: number(p.rotation.chase_pct, 0, "%")),
            ("Attacking", lambda p: number(p.rotation.offensive_pct, 0, "%")),
            ("Defending", lambda p: number(p.rotation.defensive_pct, 0, "%")),
            ("Pushes", lambda p: p.rotation.momentum_events),
            ("Back post", lambda p: number(p.rotation.back_post_pct, 0, "%")),
        ),
        table(
            None,
            ["Team", "Possession", "Pressure", "Spacing uu", "Double commits", "Severe"],
            teams,
        ),
    ]


def fair_play(report: Report) -> Blocks:
    from backpost.cli.views.bots import compact_table
    from backpost.fairplay.bots.classic import ERROR_RATE

    if reason := missing(report, "Fair play"):
        return [reason]
    return [compact_table(report), styled(ERROR_RATE, "dim")]


def summary(report: Report) -> Blocks:
    return [*scoreboard(report), *goal_list(report)]


def overview(report: Report) -> Blocks:
    blocks = [*takeaways(report), *scoreboard(report), *goal_list(report)]
    if report.complete:
        blocks += [*boost(report), *kickoff(report), *rotation(report), *fair_play(report)]
    return blocks
