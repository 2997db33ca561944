import csv
from pathlib import Path

from backpost import load
from backpost.training.bot_rows import training_rows
from tools import bot_cases


def test_every_bot_is_flagged_and_nobody_else(shared):
    with (shared / "replays" / "bot-labels.csv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    bots = {
        (row["file"], row["player"])
        for row in labels
        if row["label"] == "bot" and float(row["live_s"]) >= 90
    }
    flagged = {
        (name, row["name"])
        for name in {row["file"] for row in labels}
        for row in training_rows(load(shared / "replays" / name))
        if row["assessment"] == "review"
    }
    assert flagged == bots
    assert ("2b37b.replay", "Nexto+") in bots


def test_people_keep_a_wide_margin_and_lie_in_the_ranges_shown(shared):
    _, people = bot_cases.read_labelled(shared / "replays" / "bot-labels.csv", shared / "replays")
    for subject in people:
        bot = subject.assess()
        assert bot.suspicion.value < 0.75
        assert bot.suspicion.high < 1
        for signal in (*bot.signals, *bot.score.signals):
            assert signal.value is None or signal.people_low <= signal.value <= signal.people_high


def test_the_manual_gives_the_harder_cases_as_measured(shared):
    page = (Path(__file__).parents[2] / "docs" / "bots-method.md").read_text(encoding="utf-8")
    replays = shared / "replays"
    lines = bot_cases.lines(replays / "bot-labels.csv", replays, shared / "simulated")
    assert [line for line in lines if line not in " ".join(page.split())] == []
