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

# `check DECODER TEST...`
check() {
    export BACKPOST_DECODER=$1
    echo "== First steps on Windows, with the $1 decoder"
    windows python -m tools.windows.first_steps
    echo "== Quick tests on Windows, with the $1 decoder"
    run_tests "${@:2}"
}

check native @tools/windows/decoder-tests.txt @tools/windows/system-tests.txt
# The tests of files, locks, processes and the server do not depend on the decoder.
check portable @tools/windows/decoder-tests.txt
