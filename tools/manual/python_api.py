"""The public Python names: a short list for docs/python.md, and full pages for the site."""

import dataclasses
import importlib
import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PACKAGES = (
    "backpost",
    "backpost.library",
    "backpost.library.export",
    "backpost.plot",
    "backpost.ratings",
    "backpost.signing",
)
# Public classes have internal methods too. This list of promises tells them apart.
_PROMISES = Path(__file__).resolve().parents[2] / "tests/promises/python.txt"

_INTRODUCTION = """\
<!-- Made from the docstrings by `python -m tools.manual`. Edit those, not this page. -->

# Python

These are the public names, with `SAMPLE_REPLAY` and `SAMPLE_LEAGUE` in `backpost.demo`. Every other
module is internal.
`help()` on a name gives its arguments and an example, and so does its package's page in
[the manual's site](install.md#this-manual-as-a-site). [For data scientists](for-data-scientists.md)
is the place to start.

Every class that is returned can be imported from one of these packages, and type checkers see it.
A later release may add fields. Every error that bad input causes is a `BackpostError`.
"""


def python_page() -> str:
    """Return docs/python.md: a line for each function and method, and the other names."""
    blocks = [_INTRODUCTION.strip()]
    for package in PACKAGES:
        rows, others = ["| Call | What it does |", "|---|---|"], []
        for name, thing in _public(package).items():
            # Nearly every record has `to_dict`, which alone does not earn it a row.
            methods = _methods(package, name)
            if inspect.isfunction(thing):
                rows.append(_row(name + _parameters(thing), thing))
            elif set(methods) - {"to_dict"}:
                rows.append(_row(name, thing))
                for method in methods:
                    function = getattr(thing, method)
                    rows.append(_row(f"{name}.{method}{_parameters(function)}", function))
            else:
                others.append(f"`{name}`")
        blocks += [f"## `{package}`", "\n".join(rows), f"Also: {', '.join(others)}."]
    return "\n\n".join(blocks) + "\n"


def package_page(package: str) -> str:
    """Return the site's page for a package, as instructions to mkdocstrings."""
    things = _public(package)
    functions = [name for name, thing in things.items() if inspect.isfunction(thing)]
    classes = [name for name, thing in things.items() if inspect.isclass(thing)]
    blocks = [f"# `{package}`"]
    for heading, names in (("Functions", functions), ("Classes", classes)):
        blocks.append(f"## {heading}")
        for name in names:
            thing = things[name]
            # `backpost.sign` is `backpost.signing.sign`, and an object can have only one entry.
            if package == "backpost" and thing.__module__.startswith("backpost.signing"):
                blocks.append(f"`{name}` is [`backpost.signing.{name}`][{_source(thing)}].")
                continue
            members = [*_fields(thing), *_methods(package, name)]
            blocks.append(f"::: {_source(thing)}\n    options: {json.dumps({'members': members})}")
    return "\n\n".join(blocks) + "\n"


def _source(thing: Any) -> str:
    return f"{thing.__module__}.{thing.__name__}"


def _public(package: str) -> dict[str, Any]:
    module = importlib.import_module(package)
    things = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    return {name: thing for name, thing in things.items() if not inspect.ismodule(thing)}


def _methods(package: str, name: str) -> list[str]:
    start = f"{package}.{name}."
    lines = _PROMISES.read_text("utf-8").splitlines()
    calls = (line.removeprefix(start) for line in lines if line.startswith(start) and "(" in line)
    return sorted({call.partition("(")[0] for call in calls})


def _fields(thing: Any) -> Iterator[str]:
    # Of a Match and its parts, only the arrays that reference.md lists are promised.
    if dataclasses.is_dataclass(thing) and not thing.__module__.startswith("backpost.match."):
        yield from (field.name for field in dataclasses.fields(thing) if field.name[0] != "_")
    yield from getattr(thing, "_fields", ())


def _parameters(function: Any) -> str:
    """Return the parameters without their types, and with `=` after each optional one."""
    shown: list[str] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any("*" in each for each in shown):
            shown.append("*")
        if parameter.name != "self":
            bare = parameter.replace(annotation=parameter.empty, default=parameter.empty)
            shown.append(str(bare) if parameter.default is parameter.empty else f"{bare}=")
    return f"({', '.join(shown)})"


def _row(call: str, thing: Any) -> str:
    summary = (inspect.getdoc(thing) or "").partition("\n\n")[0]
    return f"| `{call}` | {' '.join(summary.split())} |"
