"""The commands under `league` that share it with captains and the public."""

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.library import with_library
from backpost.cli.views.terminal import print_json, say, show, table
from backpost.jsonable import to_plain
from backpost.library import Library
from backpost.library.submissions import links
from backpost.library.submissions.records import list_submissions
from backpost.web.server.access import USUAL_PORT


@click.command()
@click.argument("tag")
@click.argument("team")
@click.option(
    "--address",
    default=f"http://127.0.0.1:{USUAL_PORT}",
    metavar="URL",
    help="Where captains reach the server, such as https://league.example.",
)
@click.option("--revoke", is_flag=True, help="Stop the team's link, and make no other.")
@with_library
def link(library: Library, tag: str, team: str, address: str, revoke: bool) -> None:
    """Give a team a private link for sending replays, in place of any that it has."""
    if revoke:
        links.revoke_link(library, tag, team)
        say(f"{team} has no link.")
    else:
        click.echo(links.link_address(address, links.make_link(library, tag, team)))


@click.command("links")
@click.argument("tag")
@with_library
def list_links(library: Library, tag: str) -> None:
    """List which teams have a link. A link itself is shown only when it is made."""
    rows = [[each.team, each.made_at or "No link"] for each in links.team_links(library, tag)]
    show(table(None, ["Team", "Link made"], rows, left=2))


@click.command()
@click.argument("tag")
@click.argument("switch", type=click.Choice(["on", "off"]))
@with_library
def public(library: Library, tag: str, switch: str) -> None:
    """Turn on or off the table, results and stats that `serve` shows to anyone."""
    links.set_public(library, tag, switch == "on")
    say(f"The public pages are {switch}.")


@click.command()
@click.argument("tag")
@click.option("--team", metavar="NAME", help="Only this team's.")
@json_option
@with_library
def submissions(library: Library, tag: str, team: str | None, as_json: bool) -> None:
    """List what captains have sent, the earliest first."""
    found = list_submissions(library, tag, team)
    if as_json:
        print_json(to_plain({"submissions": found}))
        return
    rows = []
    for sent in found:
        refused = sum(bool(file.refusal) for file in sent.files)
        who = [sent.sent_at, sent.team, sent.opponent, sent.week]
        rows.append([*who, f"{sent.won}-{sent.lost}", len(sent.files) - refused, refused])
    headings = ["Sent", "Team", "Against", "Week", "Stated", "Taken", "Refused"]
    show(table(None, headings, rows, left=4))


COMMANDS = (link, list_links, public, submissions)
