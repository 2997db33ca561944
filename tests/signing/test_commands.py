import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from backpost import signing
from backpost.cli.commands import keys, signatures
from backpost.signing.keys import has_key
from tests.signing.making import make_replay

GUIDE = Path(__file__).parents[2] / "docs/signing.md"


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def terminal(monkeypatch):
    for module in (keys, signatures):
        monkeypatch.setattr(module, "can_ask", lambda: True)


def test_a_script_with_no_terminal(path):
    def backpost(*arguments):
        command = [sys.executable, "-m", "backpost", *arguments]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    refused = backpost("sign", path.name)
    assert (refused.returncode, has_key()) == (1, False)
    assert "backpost keygen" in refused.stderr
    steps = [["keygen"], ["sign", path.name], ["verify", path.name], ["keygen"]]
    assert [backpost(*step).returncode for step in steps] == [0, 0, 0, 1]


def test_signing_offers_to_make_a_key(run, path, terminal):
    assert (run("sign", path, input="n\n").exit_code, has_key()) == (1, False)
    assert run("sign", path, input="y\nAda\ny\nsecret\nsecret\n").exit_code == 0
    assert "Ada" in run("verify", path).stdout
    assert run("sign", path, input="wrong\nsecret\n").exit_code == 0


def test_a_passphrase_that_cannot_be_asked_for_makes_no_unlocked_key(run):
    assert (run("keygen", "--passphrase").exit_code, has_key()) == (1, False)


def test_a_strangers_key_from_unknown_to_trusted_and_back(run, path, stranger, key):
    signing.sign(path, key=stranger)
    Path("them.pub").write_bytes(stranger.public.to_bytes().decode().encode("utf-16"))
    Path("other.pub").write_bytes(key.public.to_bytes())

    def status(*options):
        result = run("verify", path, "--json", *options)
        return json_lines(result)[0]["status"], result.exit_code

    assert status() == ("unknown_signer", 1)
    assert status("--key", "them.pub") == ("trusted", 0)
    assert status() == ("unknown_signer", 1)
    run("trust", "add", "them.pub", "--name", "Rivals")
    assert status() == ("trusted", 0)
    assert status("--key", "other.pub") == ("unknown_signer", 1)
    assert [row["name"] for row in json_lines(run("trust", "list", "--json"))] == ["Rivals"]
    run("trust", "remove", "rivals")
    assert status() == ("unknown_signer", 1)


def test_a_sidecars_key_is_trusted_only_by_fingerprint(run, path, stranger, key):
    sidecar = signing.sign(path, key=stranger).sidecar
    assert run("verify", path, "--key", sidecar).exit_code == 1
    for options in ([], ["--fingerprint", key.public.fingerprint], ["--fingerprint", ""]):
        assert run("trust", "add", sidecar, *options).exit_code == 1
    assert not signing.verify(path)
    run("trust", "add", sidecar, "--fingerprint", stranger.public.fingerprint.upper())
    assert signing.verify(path)


def test_export_overwrites_nothing_but_a_public_key(run, path, replay):
    own = signing.generate_key().public
    assert run("trust", "export", "-o", path).exit_code == 1
    assert path.read_bytes() == replay
    assert [run("trust", "export", "-o", "me.pub").exit_code for _ in range(2)] == [0, 0]
    assert signing.read_public_key("me.pub") == own
    assert run("trust", "export").stdout == Path("me.pub").read_text()
    assert own.fingerprint in run("trust", "show").stdout


def test_one_bad_file_does_not_stop_a_folder(run, path, replay):
    run("keygen")
    Path("a.replay").write_bytes(b"junk")
    Path("b.replay").write_bytes(replay)
    signed = run("sign", ".")
    assert signed.exit_code == 1
    assert "a.replay: not a Rocket League replay" in signed.stderr
    Path("b.replay").write_bytes(replay + b"!")
    result = run("verify", ".", "gone.replay", "--json")
    rows = json_lines(result)
    assert [row.get("status") for row in rows] == ["unsigned", "modified", "trusted", None]
    assert [row["changed_sections"] for row in rows[1:3]] == [["content"], []]
    assert (set(rows[3]), result.exit_code) == ({"file", "error"}, 1)


def test_a_wildcard_that_catches_sidecars(run, path):
    run("keygen")
    assert [run("sign", "*").exit_code for _ in range(2)] == [0, 0]
    assert [row["status"] for row in json_lines(run("verify", "*", "--json"))] == ["trusted"]


def test_a_sidecar_that_was_named_must_exist(run, path):
    result = run("verify", path, "--sig", "gone.sig")
    assert result.exit_code == 1
    assert "gone.sig: no such file" in result.stderr


def test_names_stay_text(run, path, stranger):
    signing.sign(path, key=stranger)
    hostile = json.loads(stranger.public.to_bytes()) | {"name": "\x1b[2J[red]x\ntrusted: \ud800"}
    Path("them.pub").write_text(json.dumps(hostile))
    for arguments in (["trust", "add", "them.pub"], ["trust", "list"], ["verify", path]):
        assert "?[2J[red]x" in run(*arguments, color=True).stdout


def test_the_menus_functions_ask_before_replacing(path, stranger, terminal):
    def press(function, typed=""):
        command = click.command()(lambda: sys.exit(0 if function(path) else 3))
        return CliRunner().invoke(command, input=typed, catch_exceptions=False)

    signing.generate_key()
    signing.sign(path, key=stranger)
    for typed in ("\n", ""):
        assert press(signatures.sign_one, typed).exit_code == 3
    assert "unknown_signer" in press(signatures.verify_one).stdout
    assert press(signatures.sign_one, "y\n").exit_code == 0
    assert press(signatures.verify_one).exit_code == 0


def test_a_chain_from_start_to_finish(run, path):
    run("keygen")
    run("chain", "new", "cup.chain")
    Path("junk.replay").write_bytes(b"junk")
    assert run("chain", "add", "cup.chain", ".").exit_code == 1
    midway = run("chain", "verify", "cup.chain", ".")
    assert (midway.exit_code, midway.stdout.split(":")[0]) == (1, "open")
    last_hash = run("chain", "close", "cup.chain").stdout.split()[-1]
    final = run("chain", "verify", "cup.chain", ".", "--last-hash", last_hash, "--json")
    assert (final.exit_code, json_lines(final)[0]["replays_matched"]) == (0, 1)
    path.write_bytes(make_replay(Team1Score=5))
    edited = run("chain", "verify", "cup.chain", ".")
    assert edited.exit_code == 1
    assert "final.replay is not what entry 1 recorded" in edited.stdout


def test_the_guide_runs_as_written(run, replay, monkeypatch, tmp_path):
    Path("week1").mkdir()
    Path("week1/final.replay").write_bytes(replay)
    blocks = re.findall(r"```(sh|python)\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    organiser = os.environ["BACKPOST_HOME"]
    assert len(blocks) >= 4
    for language, text in blocks:
        if language == "python":
            exec(text, {})
            continue
        monkeypatch.setenv(
            "BACKPOST_HOME", str(tmp_path / "b") if "trust add" in text else organiser
        )
        for line in text.splitlines():
            assert run(*shlex.split(line, comments=True)[1:]).exit_code == 0, line
        monkeypatch.setenv("BACKPOST_HOME", organiser)


def test_a_chain_or_a_key_gets_a_next_step_and_no_verdict(run, path):
    run("keygen")
    run("trust", "export", "-o", "mine.pub")
    run("chain", "new", "cup.chain")
    run("chain", "add", "cup.chain", path)
    run("chain", "close", "cup.chain")
    for command, step in (
        ("verify cup.chain", "chain verify"),
        ("verify mine.pub", "--key"),
        ("chain verify . cup.chain", "Name the chain first"),
    ):
        result = run(*command.split())
        assert (result.exit_code, result.stdout) == (1, "")
        assert step in result.stderr
