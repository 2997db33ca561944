"""What MkDocs needs to build the site from the repository as it is. mkdocs.yml names this file."""

import re
import textwrap
from pathlib import Path
from typing import Any

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from tools.manual.python_api import PACKAGES, package_page

_ROOT = Path(__file__).resolve().parents[2]
# These files at the repository's root are pages of the site, under the same names.
_ROOT_PAGES = ("README.md", "CONTRIBUTING.md")
# A link that leads into docs/ or out of it, which the site has no need to do.
_CROSSING = re.compile(r"(?<=\]\()(docs/|\.\./)")
_EXAMPLE = re.compile(r"^(?:Example:\n)?( *>>> .*)", re.MULTILINE | re.DOTALL)


def on_files(files: Files, config: MkDocsConfig) -> None:
    for name in _ROOT_PAGES:
        files.append(File.generated(config, name, abs_src_path=str(_ROOT / name)))
    for package in PACKAGES:
        files.append(File.generated(config, f"python/{package}.md", content=package_page(package)))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    return _CROSSING.sub("", markdown)


class Examples(griffe.Extension):
    """Puts the doctest that ends a docstring under the heading that marks it as code."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            obj.docstring.value = _EXAMPLE.sub(_under_heading, obj.docstring.value)


def _under_heading(example: re.Match[str]) -> str:
    return "Examples:\n" + textwrap.indent(textwrap.dedent(example[1]), "    ")
