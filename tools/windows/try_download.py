"""`python -m tools.windows.try_download FOLDER`: unzip the download in FOLDER, and use it.

It runs on Windows, as a new user who has no Python. A replay folder in the real Documents would be
imported too and spoil the counts, so use a machine without the game.
"""

import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx

from backpost.cli.main import COMMANDS
from tools.program import Program, expect, wait_until
from tools.windows.first_steps import game, take_first_steps

_REPLAYS = Path("Documents", "My Games", "Rocket League", "TAGame", "Demos")
_OPENED = "opened.txt"


def main(folder: Path) -> None:
    (archive,) = folder.glob("backpost-*-windows.zip")
    with tempfile.TemporaryDirectory() as scratch:
        user = Path(scratch, "Zoë Łukasz")
        unzipped = user / "Téléchargements (1)" / archive.stem
        shutil.unpack_archive(archive, unzipped)
        # Python's `webbrowser` runs this in place of a browser.
        browser = Path(scratch, "browser.bat")
        browser.write_text(f'@>>"%~dp0{_OPENED}" echo %*\n', "ascii")
        environment = {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "TEMP")} | {
            "PATH": str(Path(os.environ["SYSTEMROOT"], "System32")),
            "USERPROFILE": str(user),
            "BACKPOST_HOME": str(user / "player"),
            "BROWSER": str(browser),
        }
        # Wine's own settings must reach each process, but WINEPATH would put Python on the path.
        environment |= {k: v for k, v in os.environ.items() if "WINE" in k and k != "WINEPATH"}
        player = Program(unzipped / "backpost.exe", user, environment)
        admin = replace(player, environment=environment | {"BACKPOST_HOME": str(user / "admin")})

        _check_contents(unzipped)
        _double_click_and_drop(player, browser.with_name(_OPENED))
        take_first_steps(admin, "native")
        _load_everything(admin)
        _edit_pygal(admin)


def _check_contents(unzipped: Path) -> None:
    names = {path.name for path in unzipped.iterdir()}
    expected = {"backpost.exe", "Read me.txt", "Licences", "_internal"}
    expect(names == expected, "the folder is tidy", names)
    for pattern in ("python */*", "openssl */*", "boxcars */*", "numpy */*", "pygal */GPL.txt"):
        expect(any(unzipped.glob(f"Licences/*/{pattern}")), f"the licences have {pattern}")
    print("ok: the folder, with its licences", flush=True)


def _double_click_and_drop(backpost: Program, opened: Path) -> None:
    replays = backpost.folder / _REPLAYS
    replays.mkdir(parents=True)
    for number in range(2):
        (replays / f"{number}.replay").write_bytes(game(number, (number + 1, 0)))

    with backpost.serving() as client:
        link = _take_link(opened)
        expect(link.startswith(str(client.base_url)), "the browser opens the app", link)
        client.post("/login", data={"token": urlsplit(link).fragment})
        wait_until("the game's replays are imported", lambda: _blue_scores(client) == [1, 2])
        (replays / "2.replay").write_bytes(game(2, (3, 0)))
        wait_until("a new replay is picked up", lambda: _blue_scores(client) == [1, 2, 3])
        print("ok: a double-click imports the game's replays, and watches for more", flush=True)

        backpost.run(_replay_to_drop(backpost, goals=4))
        _expect_report(client, _take_link(opened), goals=4)
        print("ok: a dropped replay opens in the app that is running", flush=True)

    with backpost.serving(_replay_to_drop(backpost, goals=5)) as client:
        _expect_report(client, _take_link(opened), goals=5)
        print("ok: a dropped replay starts the app, and opens in it", flush=True)


def _replay_to_drop(backpost: Program, goals: int) -> Path:
    path = backpost.folder / f"Finale & 試合 {goals}.replay"
    path.write_bytes(game(goals, (goals, 0)))
    return path


def _take_link(opened: Path) -> str:
    """Return the address that the browser was sent to, and forget it."""

    def written() -> bool:
        return opened.exists() and opened.read_text("ascii").endswith("\n")

    wait_until("the browser is opened", written)
    link = opened.read_text("ascii").strip()
    opened.write_text("", "ascii")
    return link


def _blue_scores(client: httpx.Client) -> list[int]:
    matches = client.get("/api/v1/matches").json()["matches"]
    return sorted(match["blue"]["score"] for match in matches)


def _expect_report(client: httpx.Client, link: str, goals: int) -> None:
    """Do what the page's scripts do with a link to dropped files, and check where that leads."""
    parts = urlsplit(link)
    client.post("/login", data={"token": parts.fragment})
    job = client.post("/open", data={"ticket": parse_qs(parts.query)["open"]}).json()["id"]
    (outcome,) = wait_until(
        "the dropped replay is read", lambda: client.get(f"/api/v1/imports/{job}").json()["results"]
    )
    report = client.get(f"/api/v1/matches/{outcome['match_id']}").json()
    expect(len(report["goals"]) == goals, "it is the dropped match", report["goals"])
    page = client.get(f"/matches/{outcome['match_id']}").text
    expect("<canvas" in page, "its report opens", page)


def _load_everything(backpost: Program) -> None:
    """Reach what PyInstaller could have missed: modules imported late, data files and metadata."""
    modules = {module: name for group in COMMANDS.values() for name, (module, _) in group.items()}
    for command in modules.values():
        expect("Usage" in backpost.run(command, "--help"), f"{command} has help")

    portable = replace(
        backpost, environment=backpost.environment | {"BACKPOST_DECODER": "portable"}
    )
    expect("subtr-actor" in portable.run("--version"), "the portable decoder is there")
    expect(portable.records("demo")[0]["complete"], "the portable decoder reads frames")

    expect("小明" in backpost.run("coach", "小明"), "coaching works")
    expect("小明" in backpost.run("player", "小明"), "a player has a history")
    backpost.run("ratings", "sample", "series.csv")
    tuned = backpost.run("ratings", "tune", "series.csv", "--model", "elo", "--no-save")
    expect("gamma" in tuned, "SciPy can fit settings", tuned)
    expect("Comets" in backpost.run("ratings", "rank", "series.csv"), "players are rated")

    league = backpost.folder / "league.toml"
    league.write_text('tag = "spring"\ntime_zone = "Asia/Tokyo"\n', "ascii")
    # The games were played on the 8th in UTC, which was the 9th in Tokyo.
    (standings,) = backpost.records("standings", "--league", league, "--since", "2026-03-09")
    expect(standings["table"], "time zones are known", standings)
    print("ok: every command loads, with both decoders, SciPy and time zones", flush=True)


def _edit_pygal(backpost: Program) -> None:
    """The LGPL asks that a user's own pygal is the one that runs."""
    with (backpost.path.parent / "_internal/pygal/__init__.py").open("a", encoding="ascii") as file:
        file.write("\nprint('An edited pygal.')\n")
    printed = backpost.run("report", _replay_to_drop(backpost, goals=1))
    expect("An edited pygal." in printed, "pygal can be replaced", printed)
    print("ok: pygal can be replaced", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
