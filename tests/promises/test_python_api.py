"""The public Python names can be imported, are typed, and are documented with examples."""

import dataclasses
import doctest
import enum
import importlib
import inspect
import shutil
import subprocess
import sys

import pytest

import backpost
from backpost.demo import SAMPLE_REPLAY
from backpost.match.model import Match
from backpost.replay import Replay
from tests.promises.returned_types import is_ours, methods, public_names, returned_types

PUBLIC = {
    name: thing
    for name, thing in public_names().items()
    if (inspect.isclass(thing) or inspect.isfunction(thing)) and is_ours(thing)
}


def written_docstring(thing):
    """Return the docstring, unless it is the signature that a dataclass or NamedTuple makes up."""
    text = thing.__doc__ or ""
    return "" if text.startswith(f"{thing.__name__}(") else text


def needs_an_example(thing):
    """Records and errors are only received, so their examples are where they are returned."""
    is_record = dataclasses.is_dataclass(thing) or (
        inspect.isclass(thing) and issubclass(thing, tuple | enum.Enum | Exception)
    )
    return not is_record


def test_every_returned_type_can_be_imported_from_a_public_path():
    hidden = {
        f"{kind.__module__}.{kind.__name__}": member
        for kind, member in returned_types(PUBLIC.values()).items()
        if kind not in PUBLIC.values()
    }
    assert hidden == {}


def test_the_walk_goes_through_properties_fields_and_collections():
    assert {Replay, Match, backpost.Kickoff} <= returned_types([backpost.load]).keys()


def test_a_replay_shows_no_internal_attribute():
    shown = {name for name in dir(backpost.load(SAMPLE_REPLAY)) if name[0] != "_"}
    assert shown == {"data", "file", "frames", "match", "sha256", "stream_problem"}


def test_every_public_name_and_method_has_a_docstring():
    things = dict(PUBLIC)
    for name, kind in PUBLIC.items():
        things |= {f"{name}.{member}": function for member, function in methods(kind)}
    assert [name for name, thing in things.items() if not written_docstring(thing)] == []


def test_every_function_and_working_class_has_an_example():
    needing = {name: thing for name, thing in PUBLIC.items() if needs_an_example(thing)}
    assert [name for name, thing in needing.items() if ">>>" not in written_docstring(thing)] == []


def examples():
    finder = doctest.DocTestFinder()
    for name, thing in PUBLIC.items():
        package = importlib.import_module(name.rpartition(".")[0])
        scope = {short: getattr(package, short) for short in package.__all__}
        scope |= {"backpost": backpost, "SAMPLE_REPLAY": SAMPLE_REPLAY}
        for example in finder.find(thing, name, globs=scope):
            if example.examples:
                yield pytest.param(example, id=example.name)


@pytest.mark.parametrize("example", list(examples()))
def test_example_runs(example, tmp_path, monkeypatch):
    """It runs in a folder that holds the sample as `match.replay`, for a user with a key."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE_REPLAY, "match.replay")
    shutil.copy(SAMPLE_REPLAY.with_name("synthetic-league.csv"), ".")
    if "generate_key(" not in example.docstring.partition(">>>")[2]:
        backpost.signing.generate_key("Ada")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.DocTestRunner(optionflags=flags).run(example).failed == 0


def test_reprs_fit_on_a_screen():
    replay = backpost.load(SAMPLE_REPLAY)
    match = replay.match
    parts = [getattr(match, field.name) for field in dataclasses.fields(match) if field.repr]
    for thing in (replay, match, *parts, backpost.audit(replay), backpost.analyze(replay)):
        assert len(repr(thing)) < 80 * 24, type(thing)


def test_a_users_mypy_sees_real_types(tmp_path):
    """Each name is a class or function, not Any, and a misspelt one is an error."""
    lines = ["import backpost", "import backpost.library.export", "backpost.no_such_name"]
    lines += [f"reveal_type({name})" for name in PUBLIC]
    (tmp_path / "program.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "program.py"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert output.count(": error:") == 1, output
    assert 'has no attribute "no_such_name"' in output
    assert output.count('Revealed type is "') == len(PUBLIC)
    assert 'Revealed type is "Any"' not in output
