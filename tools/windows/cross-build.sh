#!/usr/bin/env bash
# `cross-build.sh FOLDER OUTPUT`: build the native decoder for Windows, on Linux, working in FOLDER.
#
# Microsoft's link libraries and start-up code are replaced by stand-ins, so the result is for tests
# alone. What is released is built on Windows.
set -euo pipefail
manifest=$(realpath "$(dirname "$0")/../../native/Cargo.toml")
output=$(realpath "$2")
mkdir -p "$1"
cd "$1"

target=x86_64-pc-windows-msvc
rust_version=$(rustc --version | cut -d' ' -f2)
standard_library=$PWD/std-$rust_version
[[ -d $standard_library ]] || micromamba create --quiet --yes --no-deps \
    --prefix "$standard_library" --channel conda-forge "rust-std-$target=$rust_version" >/dev/null
PATH=$PATH:$(rustc --print target-libdir)/../bin  # for rust-lld

# `import_library FILE DLL FUNCTION...` tells the linker that the DLL has these functions.
import_library() {
    printf '%s\n' "LIBRARY $2" EXPORTS "${@:3}" >exports.def
    rust-lld -flavor link /machine:x64 /def:exports.def "/out:$1"
}

for name in kernel32 ntdll userenv ws2_32 dbghelp advapi32 bcrypt; do
    cp "/usr/x86_64-w64-mingw32/lib/lib$name.a" "$name.lib"
done
import_library msvcrt.lib vcruntime140.dll \
    __CxxFrameHandler3 _CxxThrowException memcpy memmove memset memcmp
import_library ucrt.lib ucrtbase.dll \
    strlen fmaf round roundf floor floorf ceil ceilf trunc truncf log2 pow
import_library chkstk.lib ntdll.dll __chkstk
printf '!<arch>\n' >legacy_stdio_definitions.lib

# The least that a DLL needs to start: an entry point, and a directory of thread-local storage.
x86_64-w64-mingw32-gcc -O2 -c -x c - -o start.obj <<'C'
#include <windows.h>
int _fltused = 1;
ULONG _tls_index;
__attribute__((section(".tls"))) char _tls_start;
__attribute__((section(".tls$ZZZ"))) char _tls_end;
__attribute__((section(".CRT$XLA"))) const PIMAGE_TLS_CALLBACK __xl_a = 0;
__attribute__((section(".CRT$XLZ"))) const PIMAGE_TLS_CALLBACK __xl_z = 0;
const IMAGE_TLS_DIRECTORY64 _tls_used = {(ULONG_PTR)&_tls_start, (ULONG_PTR)&_tls_end,
    (ULONG_PTR)&_tls_index, (ULONG_PTR)(&__xl_a + 1), 0, 0};
const void *type_info_vtable[1];
BOOL WINAPI _DllMainCRTStartup(HANDLE dll, DWORD reason, LPVOID reserved) { return TRUE; }
C

export PYO3_NO_PYTHON=1 PYO3_BUILD_EXTENSION_MODULE=1
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=rust-lld
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $standard_library -L $PWD"
# The tests' replays are small, so optimising would cost more time than it saves.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=false
cargo rustc --quiet --release --jobs 1 --target $target --target-dir target \
    --manifest-path "$manifest" -- \
    -C link-arg="$PWD/start.obj" -C link-arg=ucrt.lib -C link-arg=chkstk.lib \
    -C 'link-arg=/alternatename:??_7type_info@@6B@=type_info_vtable'
cp "target/$target/release/_native.dll" "$output"
