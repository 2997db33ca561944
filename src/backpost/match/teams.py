"""The two team actors: which is which, and their scores over time."""

from typing import Literal

import numpy as np

from backpost.arrays import Ints
from backpost.match.actors import NOBODY, Actors
from backpost.match.attributes import Attribute
from backpost.match.limits import MAX_TEAM_ACTORS, check_count

Team = Literal["blue", "orange"]
TEAMS: tuple[Team, Team] = ("blue", "orange")  # in the game's order; blue defends -y


def opponent(team: Team) -> Team:
    return "orange" if team == "blue" else "blue"


def team_numbered(number: int | None) -> Team | None:
    return TEAMS[number] if number in (0, 1) else None


def team_of_life(actors: Actors) -> Ints:
    """Return 0 or 1 for each life of a team actor, and NOBODY for any other life."""
    blue = actors.of_kind("Teams.Team0")
    orange = actors.of_kind("Teams.Team1")
    return np.where(blue, 0, np.where(orange, 1, NOBODY))


def team_scores(actors: Actors) -> Ints:
    """Return the score as (team, frame).

    Some files hold a second, idle pair of team actors, so the higher score counts.
    """
    rows = actors.rows(Attribute.TEAM_SCORE)
    team = team_of_life(actors)
    scores = np.zeros((2, actors.frame_count), np.int64)
    lives = set(rows.life.tolist())
    check_count(len(lives), MAX_TEAM_ACTORS, "teams")
    for life in lives:
        if team[life] != NOBODY:
            held = rows.where(rows.life == life).held(actors.frame_count, 0)
            if (actors.start[team == team[life]] >= actors.end[life]).any():
                held[actors.end[life] :] = 0  # a successor took over
            np.maximum(scores[team[life]], held, out=scores[team[life]])
    return scores


def team_names(actors: Actors) -> dict[Team, str]:
    team = team_of_life(actors)
    names = actors.rows(Attribute.TEAM_NAME).last_by_life()
    return {TEAMS[team[life]]: name for life, name in names.items() if name and team[life] >= 0}
