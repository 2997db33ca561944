"""The three ways of counting. Everything that differs between them is chosen here."""

from typing import Literal, NamedTuple

from backpost.errors import SettingsError

ConventionName = Literal["live", "ballchasing", "classic"]


class Convention(NamedTuple):
    """One way of counting frames, boost and inputs. docs/figures.md compares the three."""

    name: ConventionName
    counts_dead_time: bool  # countdowns and the pause after a goal
    counts_frames: bool  # the published figures weigh every frame alike
    boost_from: Literal["events", "changes", "updates"]
    speed_by_update: bool
    carries_inputs_into_kickoff: bool
    # A car is on the ground near its own resting height, or below one line for all cars.
    ground_line: Literal["resting", "ballchasing", "given"] = "resting"


CONVENTIONS = {
    convention.name: convention
    for convention in (
        Convention("live", False, False, "events", False, True),
        Convention("ballchasing", True, False, "changes", True, True, "ballchasing"),
        Convention("classic", True, True, "updates", False, False),
    )
}


def convention_named(name: ConventionName) -> Convention:
    if name not in CONVENTIONS:
        raise SettingsError(f"There is no convention {name!r}. Use {', '.join(CONVENTIONS)}.")
    return CONVENTIONS[name]
