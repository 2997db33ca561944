"""One target under atheris, in a process of its own: `worker TARGET FINDS [LIBFUZZER_FLAG...]`."""

import gc
import resource
import sys
import traceback
import warnings
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random

import atheris

from backpost import BackpostError
from tools.fuzz import TALLY_FILE
from tools.fuzz.choices import random_input
from tools.fuzz.edits import move_line, swap_token
from tools.fuzz.targets import TARGETS

_ADDRESS_SPACE_BYTES = 4 * 2**30  # stops a runaway between libFuzzer's looks at memory
_FRESH_START_SHARE = 0.6
# Instrumenting is slow, and the targets that coverage guides do not feed these.
_NOT_GUIDING = [
    f"backpost.{name}" for name in ("analysis", "fairplay", "report", "coaching", "cli", "web")
]


def main(name: str, finds: str, *flags: str) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE_BYTES, _ADDRESS_SPACE_BYTES))
    warnings.simplefilter("error", RuntimeWarning)
    form = TARGETS[name].form
    guidance = atheris.instrument_imports(
        include=["backpost"], exclude=_NOT_GUIDING, enable_loader_override=False
    )
    with nullcontext() if form == "choices" else guidance:
        # One input is run here too, since backpost imports some modules only on first use.
        make_seeds, run = TARGETS[name].load()
        seeds = make_seeds()
        with suppress(BackpostError):
            run(seeds[0])
    corpus = Path("corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def attempt(data: bytes) -> None:
        stages = []
        try:
            stages = ["accepted", *(run(data) or ())]
        except BackpostError:
            pass
        except Exception as error:  # kept, so that one fault does not hide the next
            _keep(Path(finds), name, error, data)
        with Path(TALLY_FILE).open("a", encoding="utf-8") as tally:
            print(*stages, file=tally)

    def mutate(data: bytes, most_bytes: int, seed: int) -> bytes:
        if form == "choices":
            return random_input(seed)
        random = Random(seed)
        # libFuzzer piles edit on edit, so without fresh starts few inputs would still be readable.
        if random.random() < _FRESH_START_SHARE:
            data = random.choice(seeds)[:most_bytes]
        if form == "text" and (edit := random.choice((swap_token, swap_token, move_line, None))):
            return edit(data, random)[:most_bytes]
        return bytes(atheris.Mutate(data, most_bytes))

    gc.freeze()  # or each full collection walks every module that was imported
    instrumented = atheris.instrument_func(attempt)  # libFuzzer stops if it sees no coverage at all
    atheris.Setup([name, str(corpus), *flags], instrumented, custom_mutator=mutate)
    atheris.Fuzz()


def _keep(finds: Path, target: str, error: Exception, data: bytes) -> None:
    """Save the shortest input for each kind of error at each line of ours."""
    refusal = error.__cause__ if isinstance(error, AssertionError) else None
    frames = traceback.extract_tb((refusal or error).__traceback__)
    ours = [frame for frame in frames if "backpost" in Path(frame.filename).parts[-4:]] or frames
    place = f"{Path(ours[-1].filename).stem}-{ours[-1].lineno}"
    path = finds / f"{target}-{type(error).__name__}-{place}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
