"""Gathering the licence of everything in the download, from the packages that it came in."""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

_NATIVE_MANIFEST = Path(__file__).parents[2] / "native" / "Cargo.toml"
_SITE_PACKAGES = "Lib/site-packages"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|authors", re.IGNORECASE)
# A wheel's bill of materials names each crate from the registry so. Its own have a query too.
_REGISTRY_CRATE = re.compile(r"pkg:cargo/([\w-]+)@([\d.]+)")
# SQLite is in the public domain, under a "blessing" in place of a licence.
_NEEDS_NO_TEXT = {"blessing"}


@dataclass(frozen=True)
class Part:
    """Someone's work that is in the download."""

    name: str
    version: str
    licence: str
    authors: str
    texts: dict[Path, Path]
    """Its licence files, each under the name that its copy should have."""


def write_licences(folder: Path, python: Path, sources: Iterable[str]) -> None:
    """Write a folder of licences for each part of the download, and a list of them all.

    `python` is the conda environment that was frozen, and `sources` the files taken from it.
    """
    unclaimed = {source.lower() for source in sources}
    wheels = list(_claim_wheels(python, unclaimed))
    runtime = list(_claim_conda_packages(python, unclaimed))
    if unclaimed:
        raise ValueError(f"No package, and so no licence, is known for {sorted(unclaimed)}")
    crates = [*_crates(_NATIVE_MANIFEST), *(c for wheel in wheels for c in _crates_inside(wheel))]
    groups = {
        "Python": runtime,
        "Python packages": [_wheel_part(wheel) for wheel in wheels],
        "Rust": [_rust_standard_library(), *crates],
    }
    index = []
    for heading, parts in groups.items():
        index.append(f"\n{heading}\n")
        named = {f"{part.name} {part.version}": part for part in parts}
        for name in sorted(named, key=str.lower):
            part = named[name]
            index.append(f"  {name}: {part.licence}" + (part.authors and f", by {part.authors}"))
            for copy, text in _texts_of(part).items():
                (folder / heading / name / copy).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(text, folder / heading / name / copy)
    (folder / "Index.txt").write_text("\n".join(index).lstrip() + "\n", "utf-8", newline="\r\n")


def _texts_of(part: Part) -> dict[Path, Path]:
    """Return a part's own licence files or, if it was published with none, the standard text."""
    standard = {path.stem: path for path in (_rust_documents() / "licenses").iterdir()}
    if part.name == "pygal":  # The LGPL adds to the GPL, and asks that both come with the work.
        return part.texts | {Path("GPL.txt"): standard["GPL-3.0-or-later"]}
    if part.texts or part.licence in _NEEDS_NO_TEXT:
        return part.texts
    named = [standard[name] for name in re.findall(r"[\w.-]+", part.licence) if name in standard]
    if not named:
        raise ValueError(f"{part.name} has no licence file, and {part.licence!r} no standard text")
    return {Path(path.name): path for path in named}


def _claim(files: Iterable[str], unclaimed: set[str]) -> bool:
    """Take a package's files out of `unclaimed`, and say whether any of them was there."""
    found = unclaimed.intersection(file.lower() for file in files)
    unclaimed -= found
    return bool(found)


def _claim_wheels(python: Path, unclaimed: set[str]) -> Iterator[metadata.Distribution]:
    for wheel in metadata.distributions(path=[str(python / _SITE_PACKAGES)]):
        if _claim((f"{_SITE_PACKAGES}/{file}" for file in wheel.files or ()), unclaimed):
            yield wheel


def _wheel_part(wheel: metadata.Distribution) -> Part:
    about = wheel.metadata.json
    # An older wheel may hold the whole text in its "license" field, or nothing.
    stated = str(about.get("license_expression") or about.get("license", ""))
    texts = {
        Path(*file.parts[2 if file.parts[1] == "licenses" else 1 :]): Path(str(file.locate()))
        for file in wheel.files or ()
        if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(file))
    }
    licence = stated if stated and "\n" not in stated else "see its folder"
    authors = "" if texts else str(about.get("author") or about.get("author_email", ""))
    return Part(wheel.name, wheel.version, licence, authors, texts)


def _claim_conda_packages(python: Path, unclaimed: set[str]) -> Iterator[Part]:
    """Yield Python itself and the libraries that it links, such as OpenSSL."""
    for path in (python / "conda-meta").glob("*.json"):
        package = json.loads(path.read_bytes())
        if _claim(package["files"], unclaimed):
            folder = Path(package["extracted_package_dir"], "info", "licenses")
            texts = {text.relative_to(folder): text for text in folder.rglob("*") if text.is_file()}
            yield Part(package["name"], package["version"], package["license"], "", texts)


def _crates(manifest: Path) -> Iterator[Part]:
    """Yield each crate that a manifest depends on, at any depth, when it is built for Windows."""
    options = ["--format-version", "1", "--filter-platform", "x86_64-pc-windows-msvc"]
    answer = subprocess.check_output(
        ["cargo", "metadata", "--quiet", *options],
        cwd=manifest.parent,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    for crate in json.loads(answer)["packages"]:
        if crate["source"]:
            files = Path(crate["manifest_path"]).parent.iterdir()
            texts = {Path(f.name): f for f in files if f.is_file() and _LICENCE_FILE.match(f.name)}
            authors = "" if texts else ", ".join(crate["authors"])
            yield Part(crate["name"], crate["version"], crate["license"], authors, texts)


def _crates_inside(wheel: metadata.Distribution) -> list[Part]:
    """List the crates compiled into a wheel, which names them but does not hold their licences.

    A crate that the registry does not offer, as when it was yanked, is listed as the wheel
    describes it, and so gets the standard text of its licence.
    """
    wanted, missing = list(_listed_crates(wheel)), list[Part]()
    while wanted:
        try:
            return [*missing, *_fetch_crates(wanted)]
        except subprocess.CalledProcessError as error:
            absent = [c for c in wanted if f'`{c.name} = "={c.version}"`' in error.stderr]
            if not absent:
                error.add_note(error.stderr)
                raise
            missing += absent
            wanted = [crate for crate in wanted if crate not in absent]
    return missing


def _listed_crates(wheel: metadata.Distribution) -> Iterator[Part]:
    """Yield the registry's crates that a wheel's bill of materials names."""
    bills = [file for file in wheel.files or () if file.match("*.dist-info/sboms/*.json")]
    for bill in bills:
        for crate in json.loads(bill.read_binary()).get("components", ()):
            if found := _REGISTRY_CRATE.fullmatch(crate.get("purl", "").partition("+")[0]):
                terms = (entry.get("expression", "") for entry in crate.get("licenses", ()))
                yield Part(found[1], found[2], " AND ".join(terms), crate.get("author", ""), {})


def _fetch_crates(crates: list[Part]) -> list[Part]:
    """Have cargo download these crates, for the licence files in them."""
    lines = ["[package]", 'name = "wheel"', 'edition = "2024"', "[lib]", 'path = "none"']
    for number, crate in enumerate(crates):
        lines += [f"[dependencies.crate{number}]", f'package = "{crate.name}"']
        lines += [f'version = "={crate.version}"', "default-features = false"]
    with tempfile.TemporaryDirectory() as scratch:
        manifest = Path(scratch, "Cargo.toml")
        manifest.write_text("\n".join(lines), "utf-8")
        return list(_crates(manifest))


def _rust_standard_library() -> Part:
    version = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    notices = _rust_documents() / "COPYRIGHT-library.html"
    return Part("std", version, "MIT OR Apache-2.0", "", {Path(notices.name): notices})


@cache
def _rust_documents() -> Path:
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], encoding="utf-8")
    return Path(sysroot.strip(), "share", "doc", "rust")
