"""The public surface as lines of text. `python -m tests.promises.surface` adds what is new to the
lists beside it; nothing is ever taken out of them."""

import dataclasses
import importlib
import inspect
import re
import tempfile
import typing
from pathlib import Path

import click

import backpost
from backpost.cli.main import cli

HERE = Path(__file__).parent
PACKAGES = ("", ".plot", ".ratings", ".signing", ".library", ".library.export")
DOCS = "\n".join(page.read_text("utf-8") for page in (HERE.parents[1] / "docs").glob("*.md"))


def commands(command=cli, path="backpost"):
    yield path
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            yield from (f"{path} {flag}" for flag in parameter.opts + parameter.secondary_opts)
        if isinstance(parameter.type, click.Choice):
            yield from (f"{path} {parameter.name}={choice}" for choice in parameter.type.choices)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}")


def parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
        optional = "" if parameter.default is parameter.empty else ", optional"
        yield f"{name}({parameter.name}: {place}{optional})"


def python():
    for package in (importlib.import_module(f"backpost{suffix}") for suffix in PACKAGES):
        for short in package.__all__:
            name, thing = f"{package.__name__}.{short}", getattr(package, short)
            yield name
            if inspect.isfunction(thing):
                yield from parameters(name, thing)
            # Of a Match and its parts, only the arrays that the reference lists are promised.
            elif inspect.isclass(thing) and not thing.__module__.startswith("backpost.match."):
                if dataclasses.is_dataclass(thing):
                    fields = (field.name for field in dataclasses.fields(thing))
                    yield from (f"{name}.{field}" for field in fields if field[0] != "_")
                for member, value in inspect.getmembers(thing, inspect.isfunction):
                    # A method is public if the docs show it.
                    if re.search(rf"[.`]{member}\(", DOCS) and member[0] != "_":
                        yield from parameters(f"{name}.{member}", value)


def fields(kind=backpost.Report, path=""):
    if dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        for field in dataclasses.fields(kind):
            yield f"{path}{field.name}"
            yield from fields(hints[field.name], f"{path}{field.name}.")
    else:
        for argument in typing.get_args(kind):
            yield from fields(argument, path)


def settings():
    from backpost.report.settings import Settings

    return Settings().by_name()


def api():
    """Routes, their parameters, and the fields of each answer, which the commands' JSON shares."""
    from backpost.library import Library
    from backpost.web.server.access import Access
    from backpost.web.server.app import create_app

    with tempfile.TemporaryDirectory() as folder, Library(Path(folder, "a.sqlite")) as library:
        description = create_app(library, Access("127.0.0.1")).app.openapi()

    def walk(schema, path, seen):
        if reference := schema.get("$ref"):
            name = reference.rpartition("/")[2]
            if name != "Report" and name not in seen:  # `fields` covers the report
                yield from walk(description["components"]["schemas"][name], path, {*seen, name})
        for key, inner in schema.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from walk(inner, f"{path}.{key}", seen)
        for inner in (
            *schema.get("anyOf", ()),
            schema.get("items"),
            schema.get("additionalProperties"),
        ):
            if isinstance(inner, dict):
                yield from walk(inner, path, seen)

    for route, methods in description["paths"].items():
        for method, operation in methods.items():
            name = f"{method.upper()} {route}"
            yield name
            yield from (f"{name} ?{p['name']}" for p in operation.get("parameters", ()))
            answer = next(v for code, v in operation["responses"].items() if code.startswith("2"))
            for label, part in (("sends", operation.get("requestBody", {})), ("gets", answer)):
                for content in part.get("content", {}).values():
                    yield from walk(content.get("schema", {}), f"{name} {label} ", set())


SURFACES = {surface.__name__: surface for surface in (commands, python, fields, settings, api)}


def promised(name):
    path = HERE / f"{name}.txt"
    return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


if __name__ == "__main__":
    for name, surface in SURFACES.items():
        lines = sorted(promised(name) | set(surface()))
        (HERE / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf-8")
