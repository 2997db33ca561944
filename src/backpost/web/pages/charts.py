"""Ordinary charts, drawn by pygal as bare SVG. Our stylesheet gives them their colours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from markupsafe import Markup

from backpost.web.readable import readable

# In the drawing's own units. Text scales with the drawing, so a chart is drawn near its real size.
NARROW, MEDIUM, WIDE = 340, 520, 1060
_FONT_SIZE = 12
_MOST_Y_GUIDES = 5


@dataclass(frozen=True)
class Point:
    x: float
    y: float | None
    label: str | None = None  # shown on hover
    frame: int | None = None  # where a click sends the viewer


@dataclass(frozen=True)
class Series:
    colour: str  # a class in the stylesheet: blue, orange, accent or faint
    points: Sequence[Point]
    kind: Literal["line", "area", "dots", "dotted-line"] = "line"
    dot_size: float = 3


def xy_chart(
    description: str,
    series: Sequence[Series],
    x_labels: Mapping[float, str],
    *,
    y_labels: Mapping[float, str] | None = None,
    y_range: tuple[float, float] | None = None,
    unit: str = "",
    width: int = MEDIUM,
    height: int = 220,
) -> Markup:
    """Draw a chart, or nothing if no point has a value. A screen reader says `description`."""
    # pygal is slow to import, and installs an import hook that stops pytest collecting tests.
    import pygal
    from pygal.etree import etree
    from pygal.style import Style

    series = [line for line in series if any(point.y is not None for point in line.points)]
    if not series:
        return Markup()
    chart = pygal.XY(
        width=width,
        height=height,
        margin=8,
        margin_right=18,
        css=[],
        js=[],
        show_legend=False,
        allow_interruptions=True,
        truncate_label=-1,
        range=y_range,
        min_scale=2,
        max_scale=_MOST_Y_GUIDES,
        value_formatter=lambda value: f"{value:,g}{unit}",
        style=Style(label_font_size=_FONT_SIZE, major_label_font_size=_FONT_SIZE),
    )
    chart.x_labels = _labels(x_labels) or None
    if y_labels:
        chart.y_labels = _labels(y_labels)
    for line in series:
        chart.add(
            "",
            [_value(point) for point in line.points],
            fill=line.kind == "area",
            stroke=line.kind != "dots",
            show_dots=line.kind in ("dots", "dotted-line"),
            dots_size=line.dot_size,
        )
    svg = chart.render_tree()
    _restyle(svg, series)
    svg.attrib.clear()
    svg.attrib.update(
        {"class": "chart", "viewBox": f"0 0 {width} {height}", "role": "img"}
        | {"aria-label": readable(description)}
    )
    return Markup(etree.tostring(svg, encoding="unicode"))


def _labels(labels: Mapping[float, str]) -> list[dict[str, Any]]:
    return [{"value": value, "label": text} for value, text in labels.items()]


def _value(point: Point) -> Any:
    if point.label is None:
        return point.x, point.y
    node = {"data-label": readable(point.label)}
    if point.frame is not None:
        node["data-frame"] = str(point.frame)
    return {"value": (point.x, point.y), "node": node}


def _restyle(parent: Any, series: Sequence[Series]) -> None:
    """Drop pygal's own styles, script and tooltips, which the security policy would refuse."""
    for node in list(parent):
        classes = (node.get("class") or "").split()
        is_comment = not isinstance(node.tag, str)
        if is_comment or node.tag in ("defs", "desc", "title") or "tooltip-overlay" in classes:
            parent.remove(node)
            continue
        node.attrib.pop("style", None)
        if "series" in classes:
            line = series[int(classes[1].removeprefix("serie-"))]
            node.set("class", f"series {line.colour} {line.kind}")
        _restyle(node, series)
        if label := node.attrib.pop("data-label", None):
            node.append(node.makeelement("title", {}))
            node[-1].text = label


def spread_labels(labels: Mapping[float, str], most: int) -> dict[float, str]:
    """Keep every nth label, so that no more than `most` have to fit."""
    step = max(-(-len(labels) // most), 1)
    return dict(list(labels.items())[::step])
