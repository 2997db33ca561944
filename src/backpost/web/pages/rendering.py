"""Renders the templates of the report, the server and the static site, and formats values."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

import jinja2
from markupsafe import Markup

from backpost.analysis.view import Moment
from backpost.disk import base_name
from backpost.library.labels import week_name
from backpost.report.figures import Figure
from backpost.text import counted
from backpost.version import VERSION
from backpost.web.pages.messages import without_commands
from backpost.web.readable import UNKNOWN, readable

STATIC_FOLDER = Path(__file__).parents[1] / "static"
# The content security policy of every page. Each kind of page adds the source of its own assets.
BASE_POLICY = "default-src 'none'; img-src data:; base-uri 'none'"


def number(value: float | None, digits: int = 0, unit: str = "") -> str:
    return UNKNOWN if value is None else f"{value:z,.{digits}f}{unit}"


def with_unit(value: float | None, figure: Figure) -> str:
    """Format a value with the digits and the unit of its figure, as in "41%" or "2,310 uu"."""
    return number(
        value, figure.digits, figure.unit if figure.unit in ("", "%") else f" {figure.unit}"
    )


def signed(value: float | None, digits: int = 0) -> str:
    plus = "+" if value and round(value, digits) > 0 else ""
    return plus + number(value, digits).replace("-", "\N{MINUS SIGN}")


def minutes(seconds: float | None) -> str:
    return UNKNOWN if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60))


def clock(moment: Moment) -> str:
    """Format a moment as the game's clock showed it."""
    return ("+" if moment.overtime else "") + minutes(moment.clock_s)


def day(started_at: str | None, *, with_time: bool = False, zone: str | None = None) -> str:
    """Format a date. Old replays hold the recorder's local time, so they show no time zone."""
    try:
        when = datetime.fromisoformat(started_at or "")
    except ValueError:
        return started_at or UNKNOWN
    if zone and when.tzinfo:
        when = when.astimezone(ZoneInfo(zone))
    text = f"{when.day} {when:%b %Y}"
    return f"{text}, {when:%H:%M %Z}".rstrip() if with_time else text


def with_code(text: str) -> Markup:
    """Mark up one of our own messages, so that its text in backticks shows as code."""
    parts = readable(text).split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )


def player_url(player_id: str) -> str:
    """Return a player's address. The id goes in the query, because it can hold any character."""
    return f"/player?id={quote(player_id, safe=':', errors='replace')}"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=readable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # Pages show a file by its base name, since a folder would give away its owner's user name.
    for_values = number, with_unit, signed, minutes, clock, day, counted
    for function in (*for_values, base_name, week_name, with_code, without_commands):
        environment.filters[function.__name__] = function
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals |= {"version": VERSION, "TEAMS": ("blue", "orange"), "zip": zip}
    return environment


def render(template: str, **context: Any) -> bytes:
    """Render a page of the server, which links to its assets and sends the policy as a header."""
    page = _environment().get_template(template).render({"inline": None, **context})
    return page.encode(errors="replace")


def render_standalone(
    template: str, styles: Sequence[str], scripts: Sequence[str], **context: Any
) -> bytes:
    """Render a page that holds its own assets, with a policy that allows only those."""
    style, script = _joined(tuple(styles)), _joined(tuple(scripts))
    policy = (
        f"{BASE_POLICY}; form-action 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    )
    inline = {"style": Markup(style), "script": Markup(script), "policy": policy}
    return render(template, inline=inline, **context)


@cache
def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((STATIC_FOLDER / name).read_text(encoding="utf-8") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
