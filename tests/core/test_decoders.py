import json
import os
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import backpost
from backpost.decode import cache, portable
from backpost.demo import SAMPLE_REPLAY
from backpost.errors import StreamError
from backpost.match.attributes import WANTED
from tools.writer import quick_game


def assert_same_columns(first, second):
    assert (first.objects, first.names) == (second.objects, second.names)
    assert first.updates.keys() == second.updates.keys()
    pairs = [(getattr(first, n), getattr(second, n)) for n in ("frames", "spawns", "deletions")]
    for name, updates in first.updates.items():
        other = second.updates[name]
        assert updates.texts == other.texts
        pairs += [(updates.keys, other.keys), (updates.values, other.values)]
    for ours, theirs in pairs:
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("era", [2017, 2026])
def test_decoders_give_equal_columns(native, era):
    from backpost.decode.native import decode

    data = quick_game(era=era).to_bytes() if era < 2026 else SAMPLE_REPLAY.read_bytes()
    assert_same_columns(decode(data, WANTED), portable.decode(data, WANTED))


def test_panic_becomes_an_ordinary_error(native, capfd):
    with pytest.raises(ValueError, match="the decoder panicked: out of bounds"):
        native.provoke_panic("out of bounds")
    assert capfd.readouterr().err == ""


def test_version_names_the_boxcars_that_is_pinned(native, run):
    manifest = tomllib.loads((Path(__file__).parents[2] / "native/Cargo.toml").read_text())
    pinned = manifest["dependencies"]["boxcars"].removeprefix("=")
    assert (
        f"native decoder, boxcars {pinned}" in run("--version", env={"BACKPOST_DECODER": ""}).stdout
    )


def test_decoder_can_be_forced(run):
    assert "portable" in run("--version", env={"BACKPOST_DECODER": "portable"}).stdout
    result = run("--version", env={"BACKPOST_DECODER": "fast"})
    assert result.exit_code == 1
    assert "native or portable" in result.stderr


def test_portable_is_the_second_try(native, game, monkeypatch):
    def unknown_patch(*_):
        raise StreamError("unknown attribute")

    monkeypatch.setattr("backpost.decode.native.decode", unknown_patch)
    monkeypatch.delenv("BACKPOST_DECODER", raising=False)
    assert backpost.analyze(game).complete
    monkeypatch.setenv("BACKPOST_DECODER", "native")
    assert "unknown attribute" in backpost.analyze(game).warnings[0]


def test_works_without_the_extension(game, monkeypatch):
    monkeypatch.setitem(sys.modules, "backpost.decode.native", None)
    monkeypatch.delenv("BACKPOST_DECODER", raising=False)
    assert backpost.analyze(game).complete


@pytest.mark.parametrize("decoder", ["", "portable"])
def test_raw_is_boxcars_json(run, game, decoder):
    raw = json.loads(run("raw", game, env={"BACKPOST_DECODER": decoder}).stdout)
    assert len(raw["network_frames"]["frames"]) == raw["properties"]["NumFrames"]


def test_raw_never_overwrites_a_replay(run, game, game_bytes):
    assert run("raw", game, "-o", game).exit_code == 1
    assert game.read_bytes() == game_bytes


def entries(home):
    return sorted((home / "cache").rglob("*.npz"))


def test_cache_is_keyed_by_content_and_spares_the_decoder(home, game, tmp_path, monkeypatch):
    first = backpost.analyze(game)
    monkeypatch.setattr("backpost.decode.portable.decode", None)
    if "backpost.decode.native" in sys.modules:
        monkeypatch.setattr("backpost.decode.native.decode", None)
    second = backpost.analyze(game.rename(tmp_path / "renamed.replay"))
    assert second.players == first.players
    assert len(entries(home)) == 1


def test_cache_is_keyed_by_decoder_version(home, game, monkeypatch):
    monkeypatch.setenv("BACKPOST_DECODER", "portable")
    backpost.analyze(game)
    monkeypatch.setattr(portable, "version", lambda: "a later one")
    backpost.analyze(game)
    assert len(entries(home)) == 2


def test_no_cache_writes_nothing(home, game):
    backpost.analyze(backpost.load(game, cache=False))
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[:999],
        lambda data: data[: len(data) // 2] + b"123456789" + data[len(data) // 2 + 9 :],
        lambda data: data.replace(b", 14), }", b", 13), }"),  # an array's shape
    ],
)
def test_damaged_entry_is_decoded_again(home, game, spoil):
    first = backpost.analyze(game)
    (entry,) = entries(home)
    sound = entry.read_bytes()
    entry.write_bytes(spoil(sound))
    assert backpost.analyze(game) == first
    assert entry.read_bytes() == sound


def test_cache_drops_the_least_recently_used(home, game, monkeypatch):
    backpost.analyze(game)
    (oldest,) = entries(home)
    os.utime(oldest, (0, 0))
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", int(oldest.stat().st_size * 1.9))
    backpost.analyze(quick_game(["A", "B"], ["C", "D"], score=(1, 2)).to_bytes())
    assert len(entries(home)) == 1
    assert not oldest.exists()


def test_unwritable_cache_costs_only_time(home, game):
    (home / "cache").write_text("a file where the folder should be")
    assert backpost.analyze(game).complete
