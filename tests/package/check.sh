#!/usr/bin/env bash
# Installs a finished build into a temporary prefix, and uses it as another project would.
#
#   tests/package/check.sh BUILD_FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "check.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$work"

fail() {
  echo "check.sh: $*" >&2
  exit 1
}

build_against_package() {
  cmake -S "$root/$1" -B "$2" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build "$2"
}

frames_in() { ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 "$1"; }

# Moved after installing, so that nothing can rely on where it was put.
prefix="$work/moved prefix"
cmake --install "$build" --prefix "$work/prefix" >/dev/null
mv prefix "$prefix"

for file in share/man/man1/lcdfx.1 share/bash-completion/completions/lcdfx share/zsh/site-functions/_lcdfx; do
  [[ -s $prefix/$file ]] || fail "$file is not installed"
done
if grep -rh '^#include' "$prefix/include" | grep -vE '<[a-z_]+>|"lcdfx/[a-z_]+\.hpp"'; then
  fail "a public header needs more than the standard library"
fi

library=$(find "$prefix" -name liblcdfx.so)
nm -DC --defined-only "$library" | cut -d' ' -f3- | sort -u >exported
if grep -vE '^((typeinfo( name)?|vtable) for )?lcdfx::' exported || grep -E '^lcdfx::[a-z_]+::' exported; then
  fail "the library exports more than its public API"
fi
if find "$build/cli" -name '*.o' -exec nm -C --undefined-only {} + | grep -oP ' U \Klcdfx::(?!cli::).*' |
  sort -u | comm -23 - exported | grep .; then
  fail "the program uses these, which the library does not export"
fi

# Set-up builds with Ninja and a preset. The plain command takes another way through CMake.
cmake -S "$root" -B plain -G 'Unix Makefiles' >/dev/null

build_against_package samples/embed samples
build_against_package tests/package guest
ffmpeg -v error -f lavfi -i testsrc2=size=192x108:rate=25 -frames:v 10 good.mkv
ffmpeg -v error -i good.mkv -c copy -bsf:v noise=amount=200 damaged.mkv

"$prefix/bin/lcdfx" -q good.mkv by-program.y4m --cell 6
samples/lcdfx-sample-filter-file good.mkv by-library.y4m cell=6
[[ $(frames_in by-library.y4m) == 10 ]]
cmp by-program.y4m by-library.y4m

# A long input, interrupted once it reports progress.
samples/lcdfx-sample-filter-file testsrc2=size=192x108 cancelled.mkv input-format=lavfi duration=400 >report 2>log &
filtering=$!
while kill -0 "$filtering" && ! grep -qsE '[1-9]0?%' log; do sleep 0.05; done
kill -INT "$filtering"
status=0
wait "$filtering" || status=$?
((status == 130)) || fail "an interrupted job ended with status $status: $(<log)"
[[ $(<report) == "cancelled: $(frames_in cancelled.mkv) frames"* ]]

samples/lcdfx-sample-shade-frame 2 | tee shaded
[[ ${LCDFX_REQUIRE_GPU:-} != 1 ]] || grep -q 'GPU memory' shaded

guest/quiet-guest good.mkv damaged.mkv quiet.mkv >said 2>&1
[[ ! -s said ]] || fail "the library was not a quiet guest: $(<said)"
