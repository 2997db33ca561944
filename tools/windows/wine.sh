# Sourced by check.sh and download.sh. It installs this checkout for Windows Python under Wine, all
# within build/wine, enters a copy of the checkout there, and defines `windows`.
#
# Needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32, with micromamba, uv and Rust.
# shellcheck shell=bash

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
WORK=$ROOT/build/wine
WINDOWS_PYTHON=$WORK/python

export WINEPREFIX=$WORK/prefix WINEARCH=win64 WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEPATH="Z:$WINDOWS_PYTHON;Z:$WINDOWS_PYTHON/Library/bin;Z:$WINDOWS_PYTHON/Scripts"
# Wine offers no downloads, debugger or menu entries, and prefers Microsoft's C library to its own.
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b'
unset PYTHONPATH PYTHONDONTWRITEBYTECODE BACKPOST_HOME BACKPOST_DECODER

# Run a Windows program. Under Wine, Python cannot use a standard stream that is a file.
# Debian's Wine has no preloader, so with random addresses about one process in 10,000 fails to start.
windows() {
    true | setarch --addr-no-randomize wine "$@" 2>&1 | cat
}

copy_checkout() {
    rm -rf "$WORK/source"
    mkdir -p "$WORK/source"
    git -C "$ROOT" ls-files -z --cached --others --exclude-standard |
        tar -C "$ROOT" --null --files-from - --ignore-failed-read -c | tar -C "$WORK/source" -x
}

install_python() {
    if [[ ! -d $WINDOWS_PYTHON ]]; then
        # Python 3.12 calls functions that Wine 8 lacks.
        micromamba create --quiet --yes --platform win-64 --prefix "$WINDOWS_PYTHON" \
            --channel conda-forge python=3.11 >/dev/null
        rm -r "${WINDOWS_PYTHON:?}/lib"  # pip, laid out for Linux. Wine would confuse it with Lib.
    fi
    uv pip install --quiet --python-platform windows --python-version 3.11 --only-binary :all: \
        --target "$WINDOWS_PYTHON/Lib/site-packages" --constraint constraints.txt \
        --requirement pyproject.toml --requirement tools/windows/requirements.txt \
        hypothesis pytest pytest-xdist
}

start_wine() {
    mkdir -p "$WINEPREFIX"
    # Wine's services outlive the command that starts them, so they must not inherit its pipes.
    wineserver --persistent </dev/null &>/dev/null
    trap 'wineserver --kill' EXIT
    wineboot --init </dev/null &>/dev/null
    wine winecfg -v win10 </dev/null &>/dev/null

    # Wine links Documents and its neighbours to the real home folder.
    find "$WINEPREFIX/drive_c/users" -maxdepth 2 -type l -delete -exec mkdir {} \;

    local system=$WINEPREFIX/drive_c/windows/system32
    # NumPy needs crealf, which Wine's C library lacks. Writing into an earlier run's copy would
    # crash the services that have it open.
    cp --remove-destination "$WINDOWS_PYTHON/ucrtbase.dll" "$system"
    # Rust's standard library needs ProcessPrng, which Wine 8 lacks too.
    x86_64-w64-mingw32-gcc -shared -O2 -s -x c - -ladvapi32 -o "$system/bcryptprimitives.dll" <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T size) {
    return SystemFunction036(to, (ULONG)size);
}
C
}

install_backpost() {
    # Wine has no Rust, so the wheel takes the cross-built extension in as a data file.
    tools/windows/cross-build.sh "$WORK/rust" src/backpost/_native.pyd
    echo "include src/backpost/_native.pyd" >>MANIFEST.in
    # With no index, pip also proves that what was installed above is all that Windows needs.
    PYTHONWARNINGS=ignore windows python -m pip install --quiet \
        --no-index --no-build-isolation --no-compile .
}

echo "== Install for Windows, under Wine"
copy_checkout
cd "$WORK/source" || exit
install_python
start_wine
install_backpost
