"""The guides are followed as written, and every page's commands and links are checked."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import click
import pytest

from backpost.cli.main import cli
from backpost.demo import SAMPLE_REPLAY
from tools.writer import quick_game

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FOLLOWED = [
    "README.md",
    "docs/audit.md",
    "docs/figures.md",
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
