"""One player's side of a match, in the terminal."""

from typing import TYPE_CHECKING

from backpost.cli.views.figure_tables import clock
from backpost.cli.views.terminal import TEAM_STYLES, Blocks, bullets, number, styled, table

if TYPE_CHECKING:
    from backpost.coaching.my_match import MyMatch


def my_match(mine: "MyMatch") -> Blocks:
    goals = [[clock(goal), "For" if goal.is_for else "Against", goal.text] for goal in mine.goals]
    return [
        styled(f"{mine.name}'s match", f"bold {TEAM_STYLES[mine.team]}"),
        table(None, ["Clock", "Goal", "Your part"], goals, left=3) if goals else None,
        bullets("Costliest moments", [f"{clock(m)} {m.text}" for m in mine.costliest]),
        bullets("Best moments", [f"{clock(m)} {m.text}" for m in mine.best]),
        *_against_usual(mine),
    ]


def _against_usual(mine: "MyMatch") -> Blocks:
    if (usual := mine.baselines) is None:
        return [
            styled("`backpost import` more matches like this to see your usual figures.", "dim")
        ]
    rows = [
        [b.label, *(number(v, b.digits) for v in (b.value, b.usual.value, b.opponents.value))]
        for b in usual.figures
        if b.value is not None
    ]
    columns = ["Figure", "This match", "Your usual", "Usual opponents"]
    return [table(f"Against your {usual.matches} other matches of this kind", columns, rows)]
