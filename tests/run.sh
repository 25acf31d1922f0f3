#!/usr/bin/env bash
# Installs what is missing, then runs every check, or the stages that are named:
#
#   style    clang-format, shellcheck, ruff, mypy, and the direction of includes
#   quick    the release build, with CUDA if there is an nvcc: every test, and the installed package
#   tidy     clang-tidy
#   address  the tests under the address and undefined-behaviour sanitizers, without CUDA, and on
#            conda-forge's newest FFmpeg when micromamba is there to fetch it
#   thread   the suites named Threads* under the thread sanitizer
#
# LCDFX_REQUIRE_GPU=1 makes a missing GPU a failure instead of a skip.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=samples/setup/packages.sh
source samples/setup/packages.sh

ALL_STAGES=(style quick tidy address thread)
TEST_PACKAGES=(bash-completion dpkg-dev file git man-db xauth xdotool xvfb zsh)
LINT_PACKAGES=(clang-format clang-tidy python3-venv shellcheck)
NEWEST_FFMPEG=$PWD/.deps/ffmpeg
LOGS=build/test-logs

build_and_test() {
  local preset=$1 folder=$2
  shift 2
  cmake --preset "$preset" -DLCDFX_WERROR=ON "$@"
  cmake --build "$folder" --parallel "$(nproc)"
  ctest --preset "$preset" --parallel "$(nproc)"
}

fetch_newest_ffmpeg() {
  [[ -f $NEWEST_FFMPEG/.complete ]] && return
  rm -rf "$NEWEST_FFMPEG"
  micromamba create --yes --quiet --prefix "$NEWEST_FFMPEG" --override-channels --channel conda-forge 'ffmpeg=*=gpl*'
  # Only ffplay needs this SDL. It would hide the system's, and cannot find its own SDL3 under a sanitizer.
  micromamba remove --yes --quiet --prefix "$NEWEST_FFMPEG" --force sdl2
  touch "$NEWEST_FFMPEG/.complete"
}

stage_style() { tests/lint.sh format shell python layers; }

stage_quick() { build_and_test release build; }

stage_tidy() { tests/lint.sh tidy; }

stage_address() {
  local libraries=
  if have micromamba; then
    fetch_newest_ffmpeg
    libraries=$NEWEST_FFMPEG
    "$NEWEST_FFMPEG/bin/ffmpeg" -version | sed -n '1s/ Copyright.*//p'
  else
    echo "SKIPPED: the newest FFmpeg, for want of micromamba; this stage uses the system's"
  fi
  # The tests still make and inspect their files with the system's ffmpeg, as an independent witness.
  # The preset leaves out the AVX variants: unoptimised, they are the very same code as the baseline.
  # It also leaves out RealFiles, whose thousands of large frames would take over five minutes.
  build_and_test address build-address --fresh -DLCDFX_FFMPEG_ROOT="$libraries"
}

stage_thread() { build_and_test thread build-thread; }

stages=("${@:-${ALL_STAGES[@]}}")
for stage in "${stages[@]}"; do
  if [[ " ${ALL_STAGES[*]} " != *" $stage "* ]]; then
    sed -n '2,/^set /s/^# \?//p' tests/run.sh >&2
    exit 2
  fi
done

[[ ${stages[*]} =~ style|tidy ]] && TEST_PACKAGES+=("${LINT_PACKAGES[@]}")
set_up "${TEST_PACKAGES[@]}"

# A failed stage does not stop the others, so that one run shows everything.
mkdir -p "$LOGS"
summary=()
failures=0
for stage in "${stages[@]}"; do
  printf '\n==== %s\n' "$stage"
  began=$SECONDS
  set +e
  (set -e; "stage_$stage") 2>&1 | tee "$LOGS/$stage.log"
  status=${PIPESTATUS[0]}
  set -e
  verdict=passed
  ((status == 0)) || verdict=FAILED failures=$((failures + 1))
  summary+=("$(
    printf '%-8s %s in %d s\n' "$stage" "$verdict" $((SECONDS - began))
    skips=$(grep -c '(Skipped)$' "$LOGS/$stage.log") && echo "    $skips tests skipped; $LOGS/$stage.log names them"
    sed -nE 's/^\s*(SKIPPED: .*|[0-9]+% tests passed.*|[0-9]+ - .*\((Failed|Timeout|SEGFAULT|Subprocess aborted)\).*)/    \1/p' "$LOGS/$stage.log"
  )")
done

printf '\n==== summary\n'
printf '%s\n' "${summary[@]}"
((failures == 0))
