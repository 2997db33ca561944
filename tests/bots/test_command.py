import json
import re

import pytest

from backpost.training.bot_evaluation import rate
from tests.bots.scripts import machine, person, play, switching

LABELS = """file,player,label
a.replay,Bot,bot
a.replay,Pat,human
b.replay,Bot,bot
b.replay,Zoë,human
c.replay,Rob,bot
c.replay,Pat,human
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    first = play(100, Bot=machine, Pat=person, start=1_773_000_000)
    first.write(folder / "a.replay")
    first.header["ReplayName"] = "Another player's copy"
    first.write(folder / "a-copy.replay")
    play(100, Bot=machine, Zoë=person, start=1_773_001_000).write(folder / "b.replay")
    play(100, Rob=machine, Pat=person, start=1_773_002_000).write(folder / "c.replay")
    return folder


@pytest.fixture
def evaluated(run, folder, tmp_path):
    def invoke(text, *arguments, encoding="utf-8"):
        (tmp_path / "labels.csv").write_text(text, encoding=encoding)
        return run("bots", "--evaluate", tmp_path / "labels.csv", folder, *arguments)

    return invoke


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def flagged(result, method, label):
    (outcome,) = [
        outcome
        for outcome in lines(result)[0]["outcomes"]
        if (outcome["method"], outcome["label"], outcome["device"]) == (method, label, None)
    ]
    return [(outcome[unit]["flagged"], outcome[unit]["total"]) for unit in ("players", "accounts")]


def test_one_match_leads_with_the_assessment(run, folder):
    result = run("bots", folder / "a.replay")
    order = ["review", "Handbrake taps", "0-24", "not proof", "Classic score", "22%"]
    places = [result.stdout.index(text) for text in order]
    assert (result.exit_code, places) == (0, sorted(places))


def test_a_stretch_is_shown_with_its_clock_times(run, tmp_path):
    play(290, Mo=switching((100, 160))).write(tmp_path / "m.replay")
    result = run("bots", tmp_path / "m.replay", "--set", "bot.steer_changes_per_s=4.5")
    assert "in part" in result.stdout
    assert re.search(r"3:2[01] to 2:2[01], 60 s of play", result.stdout)


def test_names_stay_text(run, tmp_path):
    name = "[red]\x1b[2Jx"
    play(100, **{name: machine}).write(tmp_path / "m.replay")
    for arguments in ([], ["--accounts"]):
        output = run("bots", tmp_path, *arguments).stdout
        assert "[red]?[2Jx" in output
        assert "\x1b" not in output


def test_json_is_a_report_a_file_and_takes_settings(run, folder):
    reports = lines(run("bots", folder, "--json", "--no-cache", "--set", "bot.least_play_s=200"))
    assert len(reports) == 4
    assert {p["bot"]["assessment"] for r in reports for p in r["players"]} == {"too_short"}


def test_accounts_are_ranked_and_two_copies_of_a_match_count_once(run, folder):
    accounts = lines(run("bots", folder, "--accounts", "--json", "--jobs", 2))
    found = [(a["name"], a["bot"]["flagged"], a["bot"]["matches"]) for a in accounts]
    assert found[:2] == [("Bot", 2, 2), ("Rob", 1, 1)]
    assert sorted(found[2:]) == [("Pat", 0, 2), ("Zoë", 0, 1)]


def test_a_bad_file_does_not_stop_the_ranking(run, folder, tmp_path):
    (tmp_path / "bad.replay").write_bytes(b"not a replay")
    result = run("bots", folder, tmp_path)
    assert result.exit_code == 1
    assert "bad.replay" in result.stderr
    assert "Replays: 4. Players: 2 to review, 2 with no evidence" in result.stdout


def test_evaluation_counts_players_and_accounts(evaluated):
    result = evaluated(LABELS, "--json")
    for method in ("assessment", "held_out", "classic"):
        assert flagged(result, method, "bot") == [(3, 3), (2, 2)]
    assert flagged(result, "assessment", "human") == [(0, 3), (0, 2)]


def test_the_refit_never_sees_the_account_it_judges(evaluated):
    result = evaluated(
        LABELS.replace("Zoë,human", "Zoë,bot"), "--json", "--set", "bot.least_supporting=0"
    )
    # Zoë sets the lines for everyone else, so Pat crosses them, and is judged by the machines'.
    assert flagged(result, "held_out", "bot") == [(3, 4), (2, 3)]
    assert flagged(result, "held_out", "human") == [(2, 2), (1, 1)]


def test_mistakes_are_named(evaluated):
    output = evaluated("file,player,label\na,Bot,human\na,Pat,bot\n").stdout
    assert output.index("People flagged") < output.index("- Bot in") < output.index("- Pat in")
    assert "refitted" not in output


def test_labels_in_a_named_encoding(evaluated):
    result = evaluated(LABELS, "--json", "--encoding", "mac-roman", encoding="mac-roman")
    assert lines(result)[0]["unmatched"] == 0


def test_labels_as_a_spreadsheet_saves_them(evaluated):
    text = LABELS.replace("file,player,label", "Replay,Player Name,Label").replace(",", ";")
    text = text.replace("a.replay", "C:\\demos\\A.REPLAY").replace(";human", ";Human ")
    result = evaluated(text.replace(";Rob", ";rob"), "--json", encoding="utf-16")
    assert result.stdout == evaluated(LABELS, "--json").stdout


@pytest.mark.parametrize(
    ("row", "message", "exit_code", "measured"),
    [
        ("gone.replay,Bot,bot", 'line 8: found no replay "gone.replay"', 1, 6),
        ("a.replay,Nobody,bot", 'line 8: nobody called "Nobody"', 0, 6),
        ("a.replay,Pat,bot", "line 8: contradicts", 0, 5),
    ],
)
def test_a_label_that_does_not_fit_is_named_and_left_out(
    evaluated, row, message, exit_code, measured
):
    result = evaluated(LABELS + row, "--json")
    assert message in result.stderr
    assert (result.exit_code, lines(result)[0]["measured"]) == (exit_code, measured)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LABELS + "a.replay,Pat,maybe", '"maybe" is not a label'),
        (LABELS + ",Pat,bot", "names no replay"),
        ("file,player,label\n", "no labels"),
        ("file,player\na,Pat\n", "no column named label"),
        ("file,player,label\nz,Pat,bot\n", "no label fits"),
    ],
)
def test_unusable_labels_are_refused(evaluated, text, message):
    result = evaluated(text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_namesake_files_need_their_folder(run, folder, tmp_path):
    for week, source in (("one", "a"), ("two", "b")):
        (tmp_path / week).mkdir()
        (tmp_path / week / "m.replay").write_bytes((folder / f"{source}.replay").read_bytes())
    labels = tmp_path / "labels.csv"
    labels.write_text("file,player,label\nm,Bot,bot\ntwo/m,Zoë,human\n", encoding="utf-8")
    result = run("bots", "--evaluate", labels, tmp_path, "--json")
    assert '2 replays are called "m"' in result.stderr
    assert lines(result)[0]["measured"] == 1


def test_intervals_are_exact():
    assert rate(0, 100).high_pct == round(100 * (1 - 0.025 ** (1 / 100)), 1)
    assert rate(14, 14).low_pct == round(100 * 0.025 ** (1 / 14), 1)
    assert (rate(5, 10).low_pct, rate(5, 10).high_pct) == (18.7, 81.3)
