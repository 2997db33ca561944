#!/usr/bin/env bash
# Under Wine, take a user's first steps and run the quick tests, with each decoder.
# Given arguments, run pytest with those instead.
set -euo pipefail
source "$(dirname "$0")/wine.sh"

run_tests() {
    windows python -m pytest --quiet -m "not real_data and not browser" "$@"
}

if (($#)); then
    run_tests "$@"
    exit
fi

mapfile -t quick_tests < <(grep '^tests/' tools/windows/quick-tests.txt)
for decoder in native portable; do
    export BACKPOST_DECODER=$decoder
    echo "== First steps on Windows, with the $decoder decoder"
    windows python -m tools.windows.first_steps
    echo "== Quick tests on Windows, with the $decoder decoder"
    run_tests "${quick_tests[@]}"
done
