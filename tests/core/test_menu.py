"""The menu, driven through a real terminal."""

import os
import select
import subprocess
import sys

import pytest

from tools.writer import quick_game

pty = pytest.importorskip("pty", reason="needs a Unix terminal")
PATIENCE_S = 30


class Terminal:
    def __init__(self, *arguments, cwd):
        self.screen, child = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "backpost", *map(str, arguments)],
            stdin=child,
            stdout=child,
            stderr=child,
            cwd=cwd,
            env=os.environ
            | {"HOME": str(cwd), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"},
        )
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)

    def expect(self, text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([self.screen], [], [], PATIENCE_S)[0], f"no {text!r} in {seen!r}"
            seen += os.read(self.screen, 65536)
        return seen.decode(errors="replace")

    def press(self, keys):
        os.write(self.screen, keys.encode())


def test_category_then_filter_then_keys(tmp_path):
    for category, name in (("league", "Ada"), ("league", "Zed"), ("scrims", "Cy")):
        (tmp_path / category).mkdir(exist_ok=True)
        quick_game([name], ["Bo"], score=(2, 1)).write(tmp_path / category / f"{name}.replay")
    with Terminal(tmp_path, cwd=tmp_path) as terminal:
        assert "league (2)" in terminal.expect("scrims (1)")
        terminal.press("\r")
        assert "2-1" in terminal.expect("Back to the categories")
        terminal.press("zed\r")
        assert "Zed" in terminal.expect("q quit").rpartition("Scoreboard")[2]
        for key, title in (("o", "Boost economy"), ("k", "Each kickoff"), ("v", "unsigned")):
            terminal.press(key)
            terminal.expect(title)
        terminal.press("\r")
        terminal.expect("✓")
        terminal.press("\x03")
        assert terminal.process.wait(PATIENCE_S) == 0


def test_with_no_replays_it_says_where_it_looked_and_offers_the_demo(tmp_path):
    with Terminal(cwd=tmp_path) as terminal:
        assert "Looked in" in terminal.expect("demo match instead?")
        terminal.press("y\r")
        assert "Sim Alpha" in terminal.expect("q quit")
        terminal.press("q")
        assert terminal.process.wait(PATIENCE_S) == 0
