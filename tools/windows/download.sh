#!/usr/bin/env bash
# Under Wine, build the zipped download into build/wine/download, and try it as a user would.
set -euo pipefail
source "$(dirname "$0")/wine.sh"

echo "== Build the download"
rm -rf "$WORK/download"
# This part runs on Linux, where cargo is, and hands only the freezing to Wine.
python -m tools.windows.build "$WORK/download" --wine-python "$WINDOWS_PYTHON"

echo "== Try the download"
windows python -m tools.windows.try_download "Z:$WORK/download"
