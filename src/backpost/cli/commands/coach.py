"""`coach`: what a player should work on."""

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.library import with_filter_except, with_library
from backpost.cli.views.library import warn_of_unused_label
from backpost.cli.views.terminal import bullets, print_json, say, say_indented, show, styled
from backpost.coaching import advice
from backpost.library import Library, MatchFilter
from backpost.library.players.owner import owner
from backpost.text import fold


@click.command("coach")
@click.argument("who", default="me", metavar="[PLAYER]")
@with_filter_except("player", "mode")
@json_option
@with_library
def coach(library: Library, who: str, where: MatchFilter, as_json: bool) -> None:
    """Say what to work on, from a player's recent matches.

    It names at most three habits in which they trail their opponents, each with moments to watch.
    """
    warn_of_unused_label(library, where)
    me = owner(library) if fold(who) == "me" else None
    coaching = advice.coach(library, me.id if me else who, where)
    if as_json:
        print_json({"schema": 1, **coaching.to_dict()})
    else:
        _print(coaching)


def _print(coaching: advice.Coaching) -> None:
    show(styled(f"{coaching.player.name}: {coaching.scope}", "bold"))
    for place, focus in enumerate(coaching.focus, start=1):
        say_indented(f"{place}. {focus.title}", indent=0, style="bold")
        say_indented(f"{focus.evidence} {focus.cost}", f"Try: {focus.advice}", indent=3)
        for moment in focus.moments:
            day = f" ({moment.started_at[:10]})" if moment.started_at else ""
            line = f"Watch {moment.match_id}{day} at {moment.clock}: {moment.text}"
            say_indented(line, indent=3, style="dim")
        say("")
    show(coaching.reason, bullets("Earlier", [earlier.text for earlier in coaching.earlier]))
    notes = ["`backpost serve` opens each moment from its home page."] if coaching.focus else []
    notes += [f"Add `--team-size {n}` for your {n}v{n}." for n in coaching.other_team_sizes]
    say_indented(*notes, indent=0, style="dim")
