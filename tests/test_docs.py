"""The guides are followed as written, and each page's commands, links and messages checked."""

import re
import shlex
import shutil
import socket
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import click
import pytest

from backpost.cli.main import cli
from backpost.demo import SAMPLE_REPLAY
from tests.library.making import without_frames
from tools.manual.commands import commands_page
from tools.manual.pages import DOCS, GENERATED
from tools.writer import quick_game

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FOLLOWED = [
    "README.md",
    "docs/audit.md",
    "docs/figures.md",
    "docs/mechanics.md",
    *map(str, (p.relative_to(ROOT) for p in ROOT.glob("docs/for-*.md"))),
]
FILES = {"csv": "rosters.csv", "toml": "spring.toml"}


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(script):
    lines = script.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("backpost ")]


@pytest.mark.parametrize("page", sorted(FOLLOWED))
def test_examples_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE_REPLAY, "match.replay")
    Path("replays").mkdir()
    with zipfile.ZipFile("week3.zip", "w") as week:
        for number in range(2):
            game = quick_game(
                ["Ada", "Al"], ["Fay", "Flo"], score=(2, number), start=1_773_000_000 + 600 * number
            )
            game.write(f"replays/{number}.replay")
            week.write(f"replays/{number}.replay")
    ran = 0
    for language, code in blocks(ROOT / page):
        if language == "python":
            exec(code, {})
        elif language in FILES:
            Path(FILES[language]).write_text(code, "utf-8")
        for arguments in commands(code):
            if arguments[:1] != ["serve"]:  # runs until stopped; tests/web starts it
                result = run(*arguments)
                assert result.exit_code == 0, (arguments, result.output)
                ran += 1
    assert ran


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_flags_exist(page):
    for arguments in (a for kind, code in blocks(page) if kind == "sh" for a in commands(code)):
        chain = [cli]
        for word in arguments:
            last = chain[-1]
            if isinstance(last, click.Group) and word in last.list_commands(click.Context(last)):
                chain.append(last.get_command(click.Context(last), word))
        assert len(chain) > 1 or not arguments or arguments[0].startswith("-"), arguments
        if isinstance(group := chain[-1], click.Group) and group is not cli:
            chain += group.commands.values()  # one of them is its default
        flags = {flag for c in chain for p in c.params for flag in p.opts + p.secondary_opts}
        assert {word for word in arguments if word.startswith("--")} <= flags | {"--help"}, (
            arguments
        )


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


@pytest.mark.parametrize("name", GENERATED)
def test_generated_page_is_up_to_date(name):
    page = (DOCS / name).read_text("utf-8")
    assert page == GENERATED[name](), "run `python -m tools.manual`"


def test_the_list_of_commands_has_every_promised_command_and_flag():
    sections = re.split(r"^#+ (.*)\n", commands_page(), flags=re.M)
    by_command = dict(zip(sections[1::2], sections[2::2], strict=True))
    for line in (ROOT / "tests/promises/commands.txt").read_text("utf-8").splitlines():
        if found := re.fullmatch(r"backpost((?: [a-z][a-z-]*)+)(?: (--[\w-]+))?", line):
            assert (found[2] or "") in by_command[found[1].strip()], line


def test_nothing_installs_backpost_by_name():
    """It is in no package index, so that would fetch a stranger's code."""
    by_name = re.compile(r"""install (-\S+ )*['"]?backpost(?!-\d)""")
    for file in (*PAGES, *ROOT.glob("src/**/*.py"), *ROOT.glob("src/**/*.html")):
        commands = re.findall(r"(?:pip|pipx|uv tool) .*", file.read_text("utf-8"))
        assert not any(map(by_name.search, commands)), file


def test_the_troubles_quote_real_messages(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    monkeypatch.setattr("backpost.cli.commands.importing.game_folders", list)
    game = quick_game(["Ada", "Al"], ["Fay", "Flo"]).to_bytes()
    files = {
        "match.replay": game,
        "cut.replay": game[:-1000],
        "page.replay": b"<!doctype html>" * 50,
        "patch.replay": without_frames(game),
        "renamed.replay": quick_game(omit={"ReplicatedBoost"}).to_bytes(),
        "forfeit.replay": quick_game(forfeit=0).to_bytes(),
        "rosters.csv": b"team,player,id\nOwls," + "Пётр".encode("cp1251") + b",7.65612E+16",
        "dates.csv": b"series_id,date,player,side,won\n1,01/02/2025,A,blue,1",
    }
    for name, content in files.items():
        Path(name).write_bytes(content)

    def said(*commands):
        return " ".join(" ".join(run(*command.split()).output.split()) for command in commands)

    output = said(
        "watch",
        "summary cut.replay page.replay patch.replay renamed.replay -j 1",
        "import match.replay",
        "coach",
        "coach Ada",
        "import forfeit.replay --league spring",
        "standings --league spring",
        "standings --rosters rosters.csv",
        "ratings rank dates.csv",
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        output += said(f"serve --no-browser --port {taken.getsockname()[1]}")
    Path("match.replay").unlink()
    output += said("export frames -o frames.csv -j 1", "import forfeit.replay --library new.sqlite")
    with closing(sqlite3.connect("new.sqlite")) as library:
        library.execute("PRAGMA user_version = 1000")
    output += said("matches --library new.sqlite")

    quoted = [code for kind, code in blocks(DOCS / "troubleshooting.md") if kind == "text"]
    assert len(quoted) > 5
    assert [line for line in "".join(quoted).splitlines() if line not in output] == []
