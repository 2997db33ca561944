"""Rewords backpost's messages for a page, whose reader has no terminal.

A message states what happened in its first sentence, and gives advice after that.
"""

import re

_BUTTONS = {
    "`backpost matches refresh`": '"Read them again", under Downloads,',
    "`backpost matches tag`": '"Retag or remove", under Matches,',
}
# The flags are listed, because a player's name may look like one.
_FLAGS = "chain|encoding|key|league|library|restore|sign"
_COMMAND = rf"`(?:backpost|league|matches) [a-z-]|\s--(?:{_FLAGS})\b"
_OR_A_COMMAND = re.compile(rf", or [a-z ]*(?:{_COMMAND}).*")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?])(?=\s)")


def without_commands(message: str) -> str:
    """Name the button that does what a command does or, if there is none, drop that advice."""
    fact, *advice = _BETWEEN_SENTENCES.split(message)
    reworded = (_OR_A_COMMAND.sub(".", _with_buttons(sentence)) for sentence in advice)
    return fact + "".join(each for each in reworded if not re.search(_COMMAND, each))


def _with_buttons(sentence: str) -> str:
    for command, button in _BUTTONS.items():
        sentence = sentence.replace(f"{command}.", f"{button.removesuffix(',')}.")
        sentence = sentence.replace(command, button)
    return sentence
