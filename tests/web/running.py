"""A short season for the admin's pages: its sheets, its games, and a way to fill in a page."""

import html
import re

from backpost.library import (
    create_league,
    read_roster_sheet,
    read_schedule_sheet,
    set_fixtures,
    set_teams,
)
from tests.library.making import BEARS, FOXES, OWLS, WOLVES, add, game

ROSTERS = b"""Team,Player,Shirt
Owls,Ada,1
Owls,Al,2
Foxes,Fay,3
Foxes,Flo,4
Bears,Bo,5
Bears,Bea,6
Wolves,Wes,7
Wolves,Win,8
"""
SCHEDULE = b"""Week,Home,Away
1,Owls,Foxes
1,Bears,Wolves
2,Owls,Bears
2,Foxes,Wolves
"""
GUID = "A" * 32
WITH_RINGER = ("Bo", "Ringo")


def owls_against_foxes():
    """Return game 1, and the two copies of game 2, which each team says that it won."""
    ours = game(OWLS, FOXES, (3, 1), minute=10, guid=GUID)
    theirs = game(OWLS, FOXES, (1, 3), minute=10, guid=GUID)
    return game(OWLS, FOXES, (2, 1)), ours, theirs


def bears_against_wolves():
    """The Bears win 2-0, with a ringer in the second game."""
    return game(BEARS, WOLVES, (4, 0), minute=1), game(WITH_RINGER, WOLVES, (2, 0), minute=11)


def set_up(library):
    create_league(library, "spring", {"name": "Spring League", "best_of": 3})
    set_teams(library, "spring", read_roster_sheet(ROSTERS).teams)
    set_fixtures(library, "spring", read_schedule_sheet(SCHEDULE).fixtures)


def play_week_1(library):
    add(library, *owls_against_foxes(), *bears_against_wolves(), league="spring", week=1)


def follow(client, answer, words):
    """Follow the first link that has these words."""
    found = re.search(rf'href="([^"]*)"[^>]*>{re.escape(words)}', answer.text)
    assert found, f"no link says {words}"
    return client.get(html.unescape(found[1]))


def confirm(client, answer, reason="A reason.", **more):
    """Send the form of a page that previews a change."""
    effect = answer.text.partition('id="effect"')[2]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', effect)
    data = {name: html.unescape(value) for name, value in hidden}
    league = {"league": answer.url.params.get("league", "")}
    return client.post(answer.url.path, params=league, data=data | {"reason": reason} | more)
