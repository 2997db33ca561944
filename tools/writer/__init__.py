"""Turns a scripted match into a `.replay` file. See docs/replay-writer.md."""

from tools.writer.accounts import Account
from tools.writer.arena import BIG_PADS, BLUE, ORANGE, SMALL_PADS
from tools.writer.player import Player
from tools.writer.quick import quick_game
from tools.writer.script import ScriptedMatch

__all__ = [
    "BIG_PADS",
    "BLUE",
    "ORANGE",
    "SMALL_PADS",
    "Account",
    "Player",
    "ScriptedMatch",
    "quick_game",
]
