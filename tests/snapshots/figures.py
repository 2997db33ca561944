"""What reports say today, kept so that no figure changes unnoticed. `make snapshots` rewrites it.

The sample's report is kept whole. A real replay holds other people's names, so only a digest of
each subject in its report is kept. The default settings are kept too, because a threshold can
change without moving a figure in any of these replays.
"""

import hashlib
import json
import math
import sys
from collections import defaultdict
from pathlib import Path

import backpost
from backpost.demo import SAMPLE_REPLAY
from backpost.report.settings import Settings
from backpost.version import ANALYSIS_VERSION
from tests.conftest import SHARED

SAMPLE = Path(__file__).with_name("sample.json")
REAL = Path(__file__).with_name("real.json")
SETTINGS = Path(__file__).with_name("settings.json")

# Processors round differently, which can move a figure's last digit.
LAST_DIGIT = 0.0101
LAST_DIGITS_IN_A_SUBJECT = 3
FLOAT32_PRECISION = 2e-7
LINE_WIDTH = 160


def report_of(path):
    try:
        replay = backpost.load(path.read_bytes(), name=path.name, cache=False)
        return backpost.analyze(replay).to_dict()
    except backpost.ReplayError as error:
        return {"error": str(error)}


def leaves(value, path=()):
    """Yield each number, text or null in a report, with the keys that lead to it."""
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def subject_of(path):
    """Return a name such as `goals` or `players.boost`."""
    is_split = path[0] in ("players", "teams") and len(path) > 3
    return f"{path[0]}.{path[2]}" if is_split else path[0]


def digest(report):
    """Return, for each subject, a hash of all but its decimals, and a weighted sum of those.

    Decimals are summed because a hash would change with a last digit. The weights differ, so that
    two figures cannot swap places unseen.
    """
    exact, decimals = defaultdict(list), defaultdict(list)
    for path, value in leaves(report):
        exact[subject_of(path)].append((path, "decimal" if isinstance(value, float) else value))
        if isinstance(value, float):
            decimals[subject_of(path)].append(value)
    return {
        subject: [
            hashlib.sha256(json.dumps(values).encode()).hexdigest()[:8],
            round(sum(v * (1.5 + math.sin(i) / 2) for i, v in enumerate(decimals[subject])), 3),
        ]
        for subject, values in exact.items()
    }


def differences(kept, now, tolerance=LAST_DIGIT):
    """Return a line for each value that was added, removed or changed by more than `tolerance`."""
    before, after = dict(leaves(kept)), dict(leaves(now))
    lines = []
    for path in before | after:
        old, new = before.get(path, "absent"), after.get(path, "absent")
        if isinstance(old, float) and isinstance(new, float):
            same = math.isclose(old, new, abs_tol=tolerance, rel_tol=FLOAT32_PRECISION)
        else:
            same = old == new
        if not same:
            lines.append(f"{'.'.join(map(str, path))}: {old!r} is now {new!r}")
    return lines


def digest_differences(kept, now):
    return differences(kept, now, 2 * LAST_DIGIT * LAST_DIGITS_IN_A_SUBJECT)


def exact_differences(kept, now):
    return differences(kept, now, tolerance=0)


def default_settings():
    return {subject: values._asdict() for subject, values in Settings()._asdict().items()}


def real_digests(shared):
    replays = sorted((shared / "replays").glob("*.replay"), key=lambda path: path.name)
    return {path.stem: digest(report_of(path)) for path in replays}


def read(path):
    return json.loads(path.read_text("utf-8"))


def readable(value, indent=""):
    """Return JSON in which whatever fits on a line stays on one."""
    flat = json.dumps(value)
    inner = indent + " "
    if len(flat) <= LINE_WIDTH:
        return flat
    if isinstance(value, dict) and any(isinstance(v, dict) for v in value.values()):
        rows = (f"{inner}{json.dumps(key)}: {readable(v, inner)}" for key, v in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + readable(v, inner) for v in value) + f"\n{indent}]"
    return flat


def rewrite(path, figures, compare, version=ANALYSIS_VERSION):
    """Keep `figures` at `path`, unless they changed while the analysis version did not rise."""
    if path.exists() and version <= read(path)["analysis_version"]:
        if changed := compare(read(path)["figures"], figures):
            advice = "Figures changed. If that is meant, raise ANALYSIS_VERSION and run this again."
            sys.exit("\n".join([*changed[:40], advice]))
        return
    path.write_text(readable({"analysis_version": version, "figures": figures}) + "\n", "utf-8")


if __name__ == "__main__":
    rewrite(SETTINGS, default_settings(), exact_differences)
    rewrite(SAMPLE, report_of(SAMPLE_REPLAY), differences)
    if not (SHARED / "replays").is_dir():
        sys.exit(f"{REAL.name} is not rewritten: that needs the real replays in {SHARED}.")
    rewrite(REAL, real_digests(SHARED), digest_differences)
