"""What the library's commands print in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.text import Text

from backpost.cli.views.terminal import (
    TEAM_STYLES,
    UNKNOWN,
    Bar,
    print_error,
    print_json,
    print_warning,
    shortened,
)
from backpost.library import Library, MatchEntry, MatchFilter, Outcome, Progress
from backpost.library.results import Side
from backpost.library.store import unused_label


def nothing_found(library: Library) -> str:
    """Say why a list of matches is empty."""
    if library.count():
        return "No match fits. `backpost matches` lists them all."
    return "The library is empty. Add replays with `backpost import PATH`."


def warn_of_unused_label(library: Library, where: MatchFilter) -> None:
    """Warn of a mistyped league, week or tag, which would look like one with no matches."""
    if unused := unused_label(library, where):
        print_warning(unused)


def day(started_at: str | None) -> str:
    return (started_at or UNKNOWN)[:10]


def side_name(match: MatchEntry, side: Side, width: int) -> Text:
    """Return a team's name, or else its players' names, in its colour and cut to `width`."""
    team = getattr(match, side)
    name = team.name or ", ".join(player.name for player in team.players) or UNKNOWN
    return shortened(name, width, TEAM_STYLES[side])


def score_text(match: MatchEntry, first: "Side" = "blue") -> str:
    """Return a score such as `3-2 OT`, with the goals of the side `first` first."""
    scores = [match.blue.score, match.orange.score][:: 1 if first == "blue" else -1]
    if None in scores:
        return UNKNOWN
    ending = " FF" if match.forfeit else " OT" if match.overtime else ""
    return f"{scores[0]}-{scores[1]}{ending}"


def kind_text(match: MatchEntry) -> str:
    """Return the team size, and the mode unless it is Soccar."""
    size = f"{match.team_size}v{match.team_size}" if match.team_size else ""
    return " ".join(filter(None, [size, match.mode if match.mode != "Soccar" else ""])) or UNKNOWN


@contextmanager
def reporting(
    label: str, *, as_json: bool = False, strict: bool = True
) -> Iterator[Callable[[Progress], None]]:
    """Yield a callback that reports each file, under a progress bar if stderr is a terminal.

    Unless `strict`, a file that fails is a warning.
    """
    with Bar(label) as bar:

        def advance(step: Progress) -> None:
            bar.update(None, step.done, step.total)
            if as_json:
                with bar.aside():
                    print_json(step.outcome.to_dict())
            else:
                print_problem(step.outcome, strict=strict)

        yield advance


def print_problem(outcome: Outcome, *, strict: bool = True) -> None:
    """Print a file's error or warning, if it has one. Unless `strict`, errors are warnings."""
    if outcome.status == "failed":
        (print_error if strict else print_warning)(outcome.message or outcome.file)
    elif outcome.message:
        print_warning(f"{outcome.file}: {outcome.message}")
