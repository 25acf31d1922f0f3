#!/usr/bin/env bash
# Installs what is missing, builds lcdfx, and filters the sample scene. Any arguments are passed on to lcdfx.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=samples/setup/packages.sh
source "$root/samples/setup/packages.sh"

# shellcheck disable=SC2119 # The demo needs no further packages.
set_up
cmake -S "$root" --preset release
cmake --build "$root/build" --parallel "$(nproc)" --target lcdfx_cli lcdfx-scene
"$root/samples/make-scene.sh"

samples=$(realpath --relative-base=. "$root/build/samples")
command=("$(realpath --relative-base=. "$root/build/lcdfx")" "$samples/scene.mp4" "$samples/scene-lcd.mp4" -y
  --depth "$samples/scene-depth.mkv" --near 2.5 --far 10 --night-vision-at 4- "$@")
[[ ${command[0]} == */* ]] || command[0]=./${command[0]}
printf '\n$ %s\n' "${command[*]}"
"${command[@]}"
printf '\nThe result is %s. To watch it: ffplay -loop 0 %q\n' "$samples/scene-lcd.mp4" "$samples/scene-lcd.mp4"
