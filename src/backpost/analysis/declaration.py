"""How an analysis declares a figure. `report/figures.py` gathers the declarations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

# How the values of several games, or of several players, become one. A "mean" is weighted.
AddsUp = Literal["sum", "mean", "max"]


@dataclass(frozen=True)
class Declaration:
    """What a reader must be told about a figure.

    Attributes:
        label: Its name in every view. It makes sense alone, and leaves out the unit.
        meaning: Its definition, for the docs and for exported columns, with no full stop.
        adds_up: How the values of several games become one.
        unit: Such as "%", "s" or "uu/s". Counts and amounts of boost have none.
        better: "more" or "less". It is None where that depends on the player's role or style.
        digits: The decimals to show for one match.
        average_digits: The decimals to show for an average. The default is one more.
        weight: The key of the figure that weights a mean. The default is the time played.
            A ratio, such as goals per shot, is a mean that is weighted by its denominator.
        short: A shorter label, for a narrow column under the subject's own title.
        count: For a figure that is no field, the function that counts it from its subject.
    """

    label: str
    meaning: str
    adds_up: AddsUp
    unit: str = ""
    better: Literal["more", "less"] | None = None
    digits: int = 0
    average_digits: int | None = None
    weight: str | None = None
    short: str | None = None
    count: Callable[[Any], int | None] | None = None


def declare(label: str, meaning: str, adds_up: AddsUp, unit: str = "", **details: Any) -> Any:
    """Return a dataclass field that is a figure, and is None until it is worked out.

    The arguments are those of `Declaration`:

        big_pads: int | None = declare("Big pads", "Big pads taken", "sum")
    """
    declaration = Declaration(label, meaning, adds_up, unit, **details)
    return field(default=None, metadata={"figure": declaration})


def declare_inside(**declarations: Declaration) -> dict[str, Any]:
    """Return the metadata for a subject's field, to declare figures that its class cannot.

    That is so where two subjects share a class, and where a figure is counted from events.
    """
    return {"figures": declarations}


def read(result: Any, name: str) -> Any:
    """Return a field of a result, or of its JSON. A report stored earlier may lack the field."""
    if result is None:
        return None
    return result.get(name) if isinstance(result, Mapping) else getattr(result, name)
