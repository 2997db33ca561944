"""docs/commands.md: every command and option, as `--help` gives them."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import click

from backpost.cli.main import COMMANDS, cli

# An option that this many commands take in the same words is explained only once.
_SHARED_BY = 4

_INTRODUCTION = """\
<!-- Made from each command's help by `python -m tools.manual`. Edit the help, not this page. -->

# Commands

`backpost COMMAND --help` prints the same. [The reference](reference.md#the-command-line) has what
all commands share: paths, output, exit codes and environment variables.
"""

Option = tuple[str, str]
"""How an option is typed, and what it does."""


def commands_page() -> str:
    """Return the page, with a section for each heading of `backpost --help`."""
    root = click.Context(cli, info_name="backpost")
    sections = {
        heading: [context for name in names for context in _with_subcommands(root, name)]
        for heading, names in COMMANDS.items()
    }
    uses = Counter(
        option for each in sections.values() for context in each for option in _options(context)
    )
    shared = _one_meaning_each(
        option for option, count in uses.most_common() if count >= _SHARED_BY
    )

    blocks = [_INTRODUCTION.strip(), *_describe(root, shared)]
    for heading, contexts in sections.items():
        blocks.append(f"## {heading}")
        for context in contexts:
            blocks.append(f"{'###' if context.parent is root else '####'} {_name(context)}")
            blocks += _describe(context, shared)
    blocks += ["## Shared options", _table(sorted(shared, key=_flag))]
    return "\n\n".join(blocks) + "\n"


def _with_subcommands(parent: click.Context, name: str) -> Iterator[click.Context]:
    assert isinstance(parent.command, click.Group)
    command = parent.command.get_command(parent, name)
    assert command is not None
    context = click.Context(command, parent, info_name=name)
    yield context
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from _with_subcommands(context, inner)


def _name(context: click.Context) -> str:
    return context.command_path.removeprefix("backpost ")


def _options(context: click.Context) -> list[Option]:
    options = (p for p in context.command.params if isinstance(p, click.Option))
    return [record for option in options if (record := option.get_help_record(context))]


def _flag(option: Option) -> str:
    return str(re.findall(r"--[\w-]+", option[0])[0])


def _one_meaning_each(options: Iterable[Option]) -> list[Option]:
    """Keep the first meaning of each flag, so that its name alone says which is meant."""
    by_flag: dict[str, Option] = {}
    for option in options:
        by_flag.setdefault(_flag(option), option)
    return list(by_flag.values())


def _describe(context: click.Context, shared: list[Option]) -> Iterator[str]:
    command = context.command
    arguments = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    yield "    " + " ".join([context.command_path, *arguments])
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        # In Click, a paragraph that starts with a backspace keeps its lines.
        if paragraph.startswith("\b"):
            yield "```text" + paragraph.removeprefix("\b") + "\n```"
        else:
            yield " ".join(paragraph.split())
    options = _options(context)
    if own := [option for option in options if option not in shared]:
        yield _table(own)
    if flags := [f"`{_flag(option)}`" for option in options if option in shared]:
        yield f"[Shared options](#shared-options): {', '.join(flags)}."


def _table(options: Iterable[Option]) -> str:
    # A bar would end the cell, and the two Markdown dialects escape it differently inside code.
    rows = (f"| `{typed.replace('|', ', ')}` | {_plain(meaning)} |" for typed, meaning in options)
    return "\n".join(["| Option | Meaning |", "|---|---|", *rows])


def _plain(meaning: str) -> str:
    """Return an option's help without the brackets, which Markdown would take for a link."""
    return " ".join(meaning.split()).translate(str.maketrans("[]", "()")).replace("<", "&lt;")
