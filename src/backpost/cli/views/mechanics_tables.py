"""The tables that `mechanics` prints."""

from backpost.cli.views.figure_tables import clock, player_name, player_table
from backpost.cli.views.match_tables import missing
from backpost.cli.views.terminal import Blocks, bullets, number, styled, table
from backpost.report.results import Report

_TABLES = {
    "Moving": ("speed_flips", "half_flips", "wavedashes", "fast_aerials"),
    "On the ground": (
        "ground_dribbles",
        "flicks",
        "fifty_fifties",
        "fifty_fifties_won",
        "fifty_fifties_lost",
    ),
    "In the air": ("wall_aerials", "air_dribbles", "flip_resets", "double_taps"),
}
_KEY = "Threat is the rise in the team's chance of scoring less that of conceding: 1.00 is a goal."


def mechanics(report: Report) -> Blocks:
    if report.mechanics is None:
        return [missing(report, "Mechanics", "touches", "mechanics")]
    rows = [
        [
            clock(mechanic),
            player_name(report, mechanic.player),
            mechanic.name.capitalize(),
            "" if mechanic.outcome == "none" else mechanic.outcome,
            "" if mechanic.threat_gained is None else number(mechanic.threat_gained, 2),
        ]
        for mechanic in report.mechanics
        if mechanic.is_highlight
    ]
    reasons = [f"{why}." for name, why in report.unavailable.items() if name.endswith("_mechanics")]
    return [
        *(
            player_table(report, title, *(f"mechanics.{name}" for name in names))
            for title, names in _TABLES.items()
        ),
        bullets("Why some counts are missing", reasons),
        table("With the ball", ["Clock", "Player", "Mechanic", "Led to", "Threat"], rows, left=4)
        if rows
        else None,
        styled(_KEY, "dim") if rows and report.value else None,
    ]
