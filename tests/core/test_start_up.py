"""The command pauses the garbage collector only while it imports."""

import subprocess
import sys

_ASK_DURING_A_COMMAND = """
import gc
from backpost.cli.commands.internals import settings
from backpost.cli.main import run
settings.callback = lambda **_: print(gc.isenabled())
run(["settings"])
"""


def test_the_collector_runs_during_a_command_or_a_server_would_grow_for_ever():
    output = subprocess.check_output([sys.executable, "-c", _ASK_DURING_A_COMMAND], text=True)
    assert output.strip() == "True"
