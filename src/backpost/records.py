"""Frozen dataclasses that are quick to define.

`@dataclass(frozen=True)` compiles six methods for each class, and the classes behind one report
took longer to define than the replay took to analyse. These compile only `__init__`, on first use,
and still work with `dataclasses.fields`, `replace` and `asdict`.
"""

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """A frozen dataclass that compares by value."""
    return _freeze(cls, __eq__=_equal, __hash__=_hash)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def array_record(cls: type[T]) -> type[T]:
    """A frozen dataclass that compares by identity, as one that holds arrays must."""
    return _freeze(cls)


def _freeze(cls: type[T], **methods: Any) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclass spends time writing one
    dataclass(init=False, repr=False, eq=False)(cls)

    def initialise(self: Any, *values: Any, **named: Any) -> None:
        cls.__init__ = compiled = _compile_init(cls)  # type: ignore[method-assign]
        compiled(self, *values, **named)

    methods |= {"__init__": initialise, "__repr__": _show}
    for name, method in (methods | dict.fromkeys(("__setattr__", "__delattr__"), _refuse)).items():
        setattr(cls, name, method)
    return cls


def _compile_init(cls: Any) -> Any:
    """As dataclass writes it, but filling `__dict__` directly. Instances share their defaults."""
    scope: dict[str, Any] = {}
    parameters, body = "_self", "_state = _self.__dict__"
    for one in fields(cls):
        name = one.name
        scope[name] = one.default if one.default_factory is MISSING else one.default_factory()
        parameters += f", {name}" if scope[name] is MISSING else f", {name}={name}"
        body += f"; _state[{name!r}] = {name}"
    exec(f"def {cls.__name__}({parameters}): {body}", scope)
    return scope[cls.__name__]


def _values(self: Any) -> tuple[Any, ...]:
    return tuple(getattr(self, f.name) for f in fields(self))


def _equal(self: Any, other: Any) -> Any:
    return _values(self) == _values(other) if type(other) is type(self) else NotImplemented


def _hash(self: Any) -> int:
    return hash(_values(self))


def _show(self: Any) -> str:
    shown = (f"{f.name}={getattr(self, f.name)!r}" for f in fields(self) if f.repr)
    return f"{type(self).__name__}({', '.join(shown)})"


def _refuse(self: Any, name: str, *_: Any) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name!r}: {type(self).__name__} is frozen")
