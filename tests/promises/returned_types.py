"""Finds the classes of ours that the public functions, methods and fields return."""

import ast
import functools
import importlib
import inspect
import sys
import typing

from tests.promises.surface import PACKAGES


def public_names():
    """Map each public name, such as `backpost.signing.sign`, to the object behind it."""
    packages = [importlib.import_module(f"backpost{suffix}") for suffix in PACKAGES]
    return {f"{p.__name__}.{name}": getattr(p, name) for p in packages for name in p.__all__}


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("backpost.")


@functools.cache
def imported_for_type_checking(module_name):
    names = {}
    for node in ast.parse(inspect.getsource(sys.modules[module_name])).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), names)
    return names


def hints(thing):
    names = vars(sys.modules[thing.__module__]) | imported_for_type_checking(thing.__module__)
    return typing.get_type_hints(thing, localns=names)


def methods(kind):
    """Yield the name and the function of each public method and property that we wrote."""
    for name, member in inspect.getmembers(kind):
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        if name[0] != "_" and inspect.isroutine(function) and is_ours(function):
            yield name, function


def classes_in(annotation):
    kind = typing.get_origin(annotation) or annotation
    if inspect.isclass(kind) and is_ours(kind):
        yield kind
    for argument in typing.get_args(annotation):
        yield from classes_in(argument)


def returned_annotations(thing):
    if inspect.isroutine(thing):
        yield thing.__name__, hints(thing).get("return")
        return
    for name, annotation in hints(thing).items():
        if name[0] != "_":
            yield f"{thing.__name__}.{name}", annotation
    for name, function in methods(thing):
        yield f"{thing.__name__}.{name}", hints(function).get("return")


def returned_types(roots):
    """Map each class that can be reached from `roots` to a member that returns it."""
    found = {}
    waiting = [root for root in roots if inspect.isclass(root) or inspect.isfunction(root)]
    while waiting:
        for member, annotation in returned_annotations(waiting.pop()):
            for kind in classes_in(annotation):
                if kind not in found:
                    found[kind] = member
                    waiting.append(kind)
    return found
