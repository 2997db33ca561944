import csv
import io
import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from backpost.errors import SettingsError
from backpost.ratings import EloSettings, FilterSettings, History, load_settings, tune
from tests.ratings.leagues import other_result
from tools.synthetic_league import SAMPLE

GUIDE = Path(__file__).parents[2] / "docs" / "ratings.md"
SAVED_V1 = Path(__file__).with_name("settings-v1.json")
COMMANDS = [
    ["rank", SAMPLE],
    ["rank", SAMPLE, "--rosters"],
    ["player", SAMPLE, "Oak"],
    ["predict", SAMPLE, "--blue", "Comets", "--orange", "Oak, Elm, Yew"],
    ["backtest", SAMPLE],
    ["tune", SAMPLE, "--no-save"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_tables_csv_and_json(run, command):
    table, as_csv, as_json = (run("ratings", *command, *f) for f in ([], ["--csv"], ["--json"]))
    assert table.exit_code == as_csv.exit_code == as_json.exit_code == 0
    assert max(map(len, table.stdout.splitlines())) <= 80
    assert len(list(csv.DictReader(io.StringIO(as_csv.stdout)))) >= 2
    assert json.loads(as_json.stdout)["ladder"] == "3v3 Soccar"


@pytest.mark.parametrize("model", ["elo", "filter"])
def test_predictions_file(run, tmp_path, model):
    out = tmp_path / "out.csv"
    result = run("ratings", "backtest", SAMPLE, "--model", model, "--predictions", out, "--json")
    header, *rows = csv.reader(io.StringIO(out.read_text()))
    assert (header, rows[0]) == (["series_id", "p_blue"], ["S1", "0.5"])
    assert len(rows) == json.loads(result.stdout)["models"][0]["all"]["series"] == 112


def test_the_input_is_never_overwritten(run, tmp_path):
    (path := tmp_path / "league.csv").write_text(text := SAMPLE.read_text() + "\n")
    for command in (["rank", path, "-o"], ["backtest", path, "--predictions"], ["sample"]):
        assert run("ratings", *command, path).exit_code == 1
    assert path.read_text() == text


def test_names_stay_text(run, tmp_path):
    path = tmp_path / "league.csv"
    path.write_text(SAMPLE.read_text().replace("Oak", "=1+1").replace("Ash", "[red]\x1b[2J"))
    assert "[red]?[2J" in run("ratings", "rank", path).stdout
    assert ",'=1+1," in run("ratings", "rank", path, "--csv").stdout


def test_an_empty_ranking_still_has_its_header(run):
    assert run("ratings", "rank", SAMPLE, "--min-series", 999, "--csv").stdout.startswith("rank,id")


def test_tuned_settings_are_loaded_unless_refused(run):
    def ratings(*options):
        return json.loads(run("ratings", "rank", SAMPLE, "--json", *options).stdout)["players"]

    before = ratings("--model", "elo")
    tuned = json.loads(run("ratings", "tune", SAMPLE, "--fit", "gamma,K", "--json").stdout)
    after = tuned["models"]["elo"]["after"]
    typed = ratings("--defaults", "--gamma", after["gamma"], "--set", f"k={after['k']}")
    assert ratings("--model", "elo") == typed != before == ratings("--model", "elo", "--defaults")


@pytest.mark.parametrize(
    ("start", "fit"),
    [(EloSettings(k=5), []), (EloSettings(), ["weights"]), (FilterSettings(slope=0.5), ["slope"])],
)
def test_tuning_lowers_the_early_loss_and_never_sees_the_later_series(league, start, fit):
    result = tune(league, start, fit)
    before, after = result.early.models
    assert after.all.loss < before.all.loss
    series, early = league.ladder().series, after.all.series
    upset = History.of_series([*series[:early], *map(other_result, series[early:])])
    assert tune(upset, start, fit).after == result.after


def test_the_first_settings_format_always_opens(league):
    assert load_settings(league.ladder(), "elo", SAVED_V1) == replace(EloSettings(), k=50)
    assert load_settings(league.ladder(), "filter", SAVED_V1).drift == 0.003


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 2}', "newer backpost"),
        ("[1", "not a file of rating settings"),
        ('{"version": 1, "ladders": {"3v3 Soccar": {"elo": {"k": -1}}}}', "k is -1"),
    ],
)
def test_bad_settings_files(league, tmp_path, text, message):
    (path := tmp_path / "s.json").write_text(text)
    with pytest.raises(SettingsError, match=f"s.json.*{message}"):
        load_settings(league.ladder(), "elo", path)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["rank", "gone.csv"], 1, "gone.csv: cannot be read"),
        (["rank", SAMPLE, "--as-of", "2001-01-01"], 1, "The first is on 2025-01-07"),
        (["rank", SAMPLE, "--as-of", "01/02/2025"], 2, "could be 1 Feb or 2 Jan"),
        (["rank", SAMPLE, "--model", "filter", "--gamma", 2], 1, 'no setting "gamma"'),
        (["rank", SAMPLE, "--set", "k"], 2, "like gamma=4"),
        (["player", SAMPLE], 2, "Give a PLAYER"),
        (["backtest", SAMPLE, "--since", "2030-01-01"], 1, "falls in that period"),
        (["tune", SAMPLE, "--split", "2025-01-08"], 1, "needs 20 series"),
        (["tune", SAMPLE, "--fit", "luck"], 1, '"luck" cannot be tuned'),
    ],
)
def test_mistakes_get_a_message(run, arguments, code, message):
    result = run("ratings", *arguments)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr


def test_the_guides_examples_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guide = GUIDE.read_text(encoding="utf-8")
    commands = re.findall(r"^backpost (ratings .*)", guide, re.MULTILINE)
    assert len(commands) > 5
    for command in commands:
        assert run(*shlex.split(command, comments=True)).exit_code == 0, command
    for code in re.findall(r"```python\n(.*?)```", guide, re.DOTALL):
        exec(code, {})
