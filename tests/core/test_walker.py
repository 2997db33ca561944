"""Every command that takes replays reads a file, a folder, a zip and a wildcard alike."""

from pathlib import Path

import click
import pytest

from backpost import signing
from backpost.cli.main import cli
from backpost.sources.walker import Replays
from tests.library.making import game, zipped

# Each form leads to the same signed replay, and to nothing else.
FORMS = ["loose/a.replay", "loose", "lo*/*.replay", "zips/week.zip", "zi*", "in.zip"]
VIEWS = [
    *("analyze", "summary", "stats", "goals", "boost", "kickoff", "rotation"),
    *("mechanics", "value", "bots"),
]
# Each command, with its arguments and what it prints only if it has read the replay.
COMMANDS = {
    **{view: (["PATH", "--json"], '"winner":"blue"') for view in VIEWS},
    "audit": (["PATH"], "a.replay: no alarm"),
    "sweep": (["PATH"], "1 replay"),
    "verify": (["PATH"], "trusted: "),
    "chain add": (["open.chain", "PATH"], "added as entry 1"),
    "chain verify": (["closed.chain", "PATH"], "Replays that match: 1 of 1"),
    "import": (["PATH"], "1 new match"),
    "export": (["matches", "PATH", "-o", "out.csv"], "1 row from 1 match"),
    "report": (["PATH"], "Wrote a.html"),
    "raw": (["PATH"], '"network_frames"'),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key = signing.generate_key("Me")
    members = {"a.replay": game(), "a.replay.sig": signing.sign_bytes(game())}
    for folder in ("loose", "zips", "empty"):
        Path(folder).mkdir()
    for name, data in members.items():
        Path("loose", name).write_bytes(data)
    Path("zips/week.zip").write_bytes(zipped(members))
    Path("in.zip").write_bytes(zipped({"week.zip": zipped(members)}))
    for name in ("open.chain", "closed.chain"):
        signing.new_chain(name, "Cup", key=key)
    with signing.extend_chain("closed.chain", key=key) as writer:
        writer.add_bytes(game(), "a.replay")
    signing.close_chain("closed.chain", key=key)


def arguments_for(command, path):
    return [*command.split(), *(path if word == "PATH" else word for word in COMMANDS[command][0])]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("command", COMMANDS)
def test_every_form_reads_alike(run, command, form):
    result = run(*arguments_for(command, form))
    assert result.exit_code == 0, result.stderr
    assert COMMANDS[command][1] in result.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_nothing_to_read_is_explained_alike(run, command):
    for path, cause in (("empty", "holds no .replay files"), ("gone", "no such file or folder")):
        result = run(*arguments_for(command, path))
        assert result.exit_code == 1
        assert f"{path}: {cause}" in result.output


def test_no_command_is_left_out_of_these_tests():
    def taking_paths(group, prefix=""):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            if isinstance(command, click.Group):
                yield from taking_paths(command, f"{prefix}{name} ")
            elif any(param.name == "paths" for param in command.params):
                yield prefix + name

    assert set(taking_paths(cli)) | {"report", "raw"} == {*COMMANDS, "sign"}


@pytest.mark.parametrize("form", FORMS)
def test_sign_reads_every_form_but_cannot_write_into_a_zip(run, form):
    result = run("sign", form)
    expected = (0, "already signed") if form.startswith("lo") else (1, "unpack it")
    assert (result.exit_code, expected[1] in result.output) == (expected[0], True)


@pytest.mark.parametrize("command", ["report", "raw"])
def test_a_command_for_one_replay_refuses_several(run, command):
    Path("loose/b.replay").write_bytes(game())
    result = run(command, "loose")
    assert (result.exit_code, "holds 2 replays" in result.stderr) == (1, True)


@pytest.mark.parametrize("form", FORMS)
def test_ratings_read_every_form(run, form):
    result = run("ratings", "rank", form, "--json")
    assert (result.exit_code, "Ada" in result.stdout) == (0, True), result.output


def test_raw_does_not_write_over_its_zip(run):
    before = Path("in.zip").read_bytes()
    assert run("raw", "in.zip", "-o", "in.zip").exit_code == 1
    assert Path("in.zip").read_bytes() == before


def test_a_zip_of_other_things_does_not_break_a_chain():
    Path("loose/screenshots.zip").write_bytes(zipped({"goal.png": b"x"}))
    assert signing.verify_chain("closed.chain", ["loose", "empty"]).status == "trusted"


def test_a_file_that_is_named_twice_is_read_once():
    replays = Replays(["loose", "zips", Path("loose/a.replay").absolute()])
    assert (replays.count, len(list(replays))) == (2, 2)
