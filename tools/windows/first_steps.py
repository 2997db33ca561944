"""`python -m tools.windows.first_steps`: do what a new user does, with the `backpost` on the path.

BACKPOST_DECODER names the decoder to try. No path or player's name here fits a Western code page.
"""

import csv
import os
import shutil
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import xlsxwriter

from tools.program import Program, expect
from tools.writer import quick_game

OWLS, FOXES = ("Zoë", "小明"), ("Łukasz", "Flo")
_SCORES = ((2, 1), (0, 1), (3, 0))
_TABLE = [("Hiboux é", 2, 5), ("Лисы", 1, 2)]  # each team, with the games that it won and its goals
_START = 1_773_000_000  # 8 March 2026, 20:00 UTC
_BETWEEN_GAMES_S = 600
_WEEK = Path("Première 週")


def game(number: int, score: tuple[int, int]) -> bytes:
    """Return a short game of the Owls against the Foxes."""
    start = _START + number * _BETWEEN_GAMES_S
    return quick_game(OWLS, FOXES, score, start=start, length_s=40).to_bytes()


def take_first_steps(backpost: Program, decoder: str) -> None:
    """Try each of a new user's commands in an empty folder and library, and check the results."""
    version = backpost.run("--version")
    expect(f"({decoder} decoder" in version, f"the decoder is {decoder}", version)
    for step in (_read_a_match, _run_a_league, _sign, _export, _back_up, _serve):
        step(backpost)
        print(f"ok: {step.__doc__}", flush=True)


def _read_a_match(backpost: Program) -> None:
    """demo, analyze and report"""
    demo = backpost.run("demo")
    expect("Scoreboard" in demo, "the demo has a scoreboard", demo)

    (backpost.folder / "Zoë's 試合.replay").write_bytes(game(0, (2, 1)))
    (report,) = backpost.records("analyze", "Zoë's 試合.replay")
    scorers = [goal["scorer_name"] for goal in report["goals"]]
    expect(report["complete"] and report["touches"], "the frames are read", report["warnings"])
    expect(scorers == ["Łukasz", "Zoë", "小明"], "the goals have their scorers", scorers)

    backpost.run("report", "Zoë's 試合.replay")
    page = (backpost.folder / "Zoë's 試合.html").read_text("utf-8")
    expect(all(part in page for part in ("<canvas", "<svg", "小明")), "the report is whole")


def _run_a_league(backpost: Program) -> None:
    """import with worker processes, and standings with a workbook of rosters"""
    week = backpost.folder / _WEEK
    week.mkdir()
    (week / "0.replay").write_bytes(game(0, _SCORES[0]))
    with zipfile.ZipFile(week / "équipe.zip", "w") as archive:
        for number, score in enumerate(_SCORES[1:], start=1):
            archive.writestr(f"試合 {number}.replay", game(number, score))
    outcomes = backpost.records("import", _WEEK, "--league", "spring", "--jobs", "2")
    expect([row.get("status") for row in outcomes] == ["added"] * 3, "3 are added", outcomes)

    with xlsxwriter.Workbook(backpost.folder / "équipes.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ("Team", "Player 1", "Player 2"))
        sheet.write_row(1, 0, (_TABLE[0][0], *OWLS))
        sheet.write_row(2, 0, (_TABLE[1][0], *FOXES))
    _expect_table(backpost)


def _expect_table(backpost: Program) -> None:
    (standings,) = backpost.records("standings", "--rosters", "équipes.xlsx")
    table = [(row["team"], row["games_won"], row["goals_for"]) for row in standings["table"]]
    expect(table == _TABLE, "the table adds up", table)


def _sign(backpost: Program) -> None:
    """keygen, sign and verify"""
    replay, changed = backpost.folder / _WEEK / "0.replay", backpost.folder / "changed.replay"
    backpost.run("keygen", "--name", "Zoë")
    backpost.run("sign", replay)
    changed.write_bytes(game(0, (1, 2)))
    shutil.copy(f"{replay}.sig", f"{changed}.sig")
    verdicts = backpost.records("verify", replay, changed, exit_code=1)
    found = {Path(verdict["file"]): verdict["status"] for verdict in verdicts}
    expect(found == {replay: "trusted", changed: "modified"}, "only a change is caught", verdicts)


def _export(backpost: Program) -> None:
    """export"""
    backpost.run("export", "goals", "-o", "buts é.csv")
    with (backpost.folder / "buts é.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    expect(len(rows) == sum(map(sum, _SCORES)), "each goal has a row", rows)
    expect(any("小明" in row for row in rows), "names are whole", rows)


def _back_up(backpost: Program) -> None:
    """backup, and restore as another user"""
    backpost.run("backup", "-o", "saison é.zip")
    home = {"BACKPOST_HOME": str(backpost.folder / "another user")}
    elsewhere = replace(backpost, environment=backpost.environment | home)
    elsewhere.run("restore", "saison é.zip")
    _expect_table(elsewhere)


def _serve(backpost: Program) -> None:
    """serve, with an upload"""
    with backpost.serving("serve", "--no-browser", "--port", "0") as client:
        upload = client.post("/api/v1/import", files={"files": ("4.replay", game(4, (4, 0)))})
        (outcome,) = upload.json()["results"]
        expect(outcome.get("status") == "added", "an upload is added", outcome)
        page = client.get(f"/matches/{outcome['match_id']}").text
        expect("<canvas" in page and "小明" in page, "the match has a page", page)
        # Windows takes the types of files from its registry, which other programs edit.
        script = client.get("/static/app.js")
        expect("javascript" in script.headers["content-type"], "scripts load", script.headers)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="Zoë 小明 ") as folder:
        environment = os.environ | {"BACKPOST_HOME": str(Path(folder, "home"))}
        program = Program(Path(shutil.which("backpost") or "backpost"), Path(folder), environment)
        take_first_steps(program, os.environ["BACKPOST_DECODER"])


if __name__ == "__main__":
    main()
