"""Replays with known answers for the pages to show."""

import re

import backpost
from backpost.web.match_page import report_page
from tools.writer import BLUE, ORANGE, ScriptedMatch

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
    start = backpost.load(data).container.body_start + 8
    return data[:start] + b"\xff" * (len(data) - start)


def page_of(source):
    replay = backpost.load(source)
    return report_page(backpost.analyze(replay).to_dict(), replay.match).decode()


def words_of(page):
    """What a reader sees, near enough."""
    body = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(re.sub(r"<[^>]+>", " ", body).split())
