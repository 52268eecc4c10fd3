#!/usr/bin/env bash
# Checks from Linux what can be checked of Windows and macOS. `./dev cross` installs the tools and then calls this.
set -euo pipefail
cd "$(dirname "$0")/.."

WINDOWS=x86_64-pc-windows-gnu
MACOS=aarch64-apple-darwin
WORK=$(realpath -m "${CARGO_TARGET_DIR:-target}")/cross
SYSROOT=$(rustc --print sysroot)
LIBRARY_SOURCE=$SYSROOT/lib/rustlib/src/rust/library

say() {
  echo "dev: $*" >&2
}

has_target() {
  [ -d "$SYSROOT/lib/rustlib/$1" ] || { rustup target add "$1" && [ -d "$SYSROOT/lib/rustlib/$1" ]; }
}

# For a Rust without rustup, such as conda's, which has the standard library's source but no build of it for Windows.
use_library_source() {
  [ -d "$LIBRARY_SOURCE" ] || { say "this needs Rust's target $WINDOWS, or its rust-src component"; exit 1; }
  say "building Rust's standard library for Windows from its source"
  export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-Lnative=$WORK"
  for object in rsbegin rsend; do
    rustc --target $WINDOWS --emit obj -o "$WORK/$object.o" "$LIBRARY_SOURCE/rtstartup/$object.rs"
  done
}

start_wine() {
  # Without .NET and Gecko, Wine would offer to download them.
  export WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8
  unset DISPLAY WAYLAND_DISPLAY
  mkdir -p "$WINEPREFIX"
  # A server that stays lets each program start in a few milliseconds.
  wineserver --persistent
  trap 'wineserver --kill' EXIT
  wineboot --init >/dev/null 2>&1
  # A PDF needs fonts, and Wine puts none where Windows has them.
  cp /usr/share/fonts/truetype/dejavu/*.ttf "$WINEPREFIX/drive_c/windows/Fonts/"
  # Rust takes random numbers from this library, which Wine 8 lacks.
  local random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [ -e "$random" ] || x86_64-w64-mingw32-gcc -shared -o "$random" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
C
}

check_windows() (
  has_target $WINDOWS || use_library_source
  # Wine reads a whole program each time it starts it, and debugging data would make up most of it.
  export CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_STRIP=true
  # All tests but the window's, which need X11. With the whole workspace named, nothing is compiled twice.
  local tests=(--lib --test help --test shell --test mutations)
  say "building both programs for Windows"
  cargo build --locked --workspace --exclude chatsift-python --target $WINDOWS --bins "${tests[@]}"
  say "running the tests of the core and the command line under Wine"
  start_wine
  # Linux puts a program's heap at a random address, and Wine fails to start whenever that is one it needs.
  local runner=wine
  if setarch --addr-no-randomize true 2>/dev/null; then runner="setarch --addr-no-randomize wine"; fi
  CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$runner \
    cargo test --locked --workspace --exclude chatsift-python --target $WINDOWS --no-fail-fast "${tests[@]}"
)

check_macos() {
  has_target $MACOS || { say "this needs Rust's target $MACOS"; exit 1; }
  say "type-checking both programs for macOS"
  # C code needs Apple's headers. A check links nothing, so any C compiler will do, or none.
  CC_aarch64_apple_darwin=true CXX_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true \
    cargo clippy --locked --target $MACOS --package chatsift --package chatsift-desktop -- -D warnings
}

mkdir -p "$WORK"
case "${1:-both}" in
  windows) check_windows ;;
  macos) check_macos ;;
  both) check_windows; check_macos ;;
  *) say "the system is windows or macos, not $1"; exit 2 ;;
esac
