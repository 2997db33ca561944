"""Replays with known answers for the pages to show."""

import re

import backpost
from backpost.replay import container_of
from backpost.web.pages.match_page import report_page
from tools.writer import BLUE, ORANGE, ScriptedMatch, quick_game

HOSTILE = "</script><img src=x onerror=alert(1)>"
SHOT_X_UU = 600


def two_goals():
    """Blue scores at +y, a little towards +x; then a demolition, and orange scores at -y."""
    match = ScriptedMatch(team_names=("<b>Owls", "Foxes"), name="<i>final")
    striker, rival = match.join(HOSTILE, BLUE), match.join("Bo", ORANGE)
    for scorer, end in ((striker, 1), (rival, -1)):
        match.kickoff()
        match.advance(2)
        if scorer is rival:
            match.demolish(rival, striker)
        match.ball.place((SHOT_X_UU, 0, 93))
        match.touch(scorer, velocity=(0, end * 1500))
        match.advance(3.5)
        match.goal(scorer)
    match.finish()
    return match.to_bytes()


def header_only(data):
    """As on patch day: the header reads and the frames do not."""
    start = container_of(backpost.load(data)).body_start + 8
    return data[:start] + b"\xff" * (len(data) - start)


def page_of(source):
    replay = backpost.load(source)
    return report_page(backpost.analyze(replay), replay.match).decode()


def words_of(page):
    """What a reader sees, near enough."""
    body = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(re.sub(r"<[^>]+>", " ", body).split())


TEAMS = {
    "Owls": ["Ada", "Bo"],
    "Foxes": ["Cy", HOSTILE],
    "Hares": ["Ed", "Flo"],
    HOSTILE: ["Gus", "Hal"],
}
# (week, blue, orange, score): the Owls win every series.
SEASON = [
    (1, "Owls", "Foxes", (3, 1)),
    (1, "Hares", HOSTILE, (0, 2)),
    (2, "Owls", "Hares", (2, 1)),
    (2, "Foxes", HOSTILE, (4, 0)),
    (3, HOSTILE, "Owls", (1, 2)),
]


def fill(library):
    """A small synthetic season, and one file that is no replay."""
    for number, (week, blue, orange, score) in enumerate(SEASON):
        start = 1_773_000_000 + week * 7 * 86_400 + number * 600
        game = quick_game(
            TEAMS[blue], TEAMS[orange], score=score, team_names=(blue, orange), start=start
        )
        library.import_bytes(game.to_bytes(), f"game{number}.replay", league="spring", week=week)
    library.import_bytes(b"no replay", f"{HOSTILE}.replay")
