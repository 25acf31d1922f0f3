#!/usr/bin/env bash
# Renders the sample into FOLDER/scene.mp4 and FOLDER/scene-depth.mkv (16-bit millimetres, at half the size),
# unless they are already there. Needs build/lcdfx-scene, or the program that LCDFX_SCENE names.
#
#   samples/make-scene.sh [FOLDER [WIDTH HEIGHT [FIRST_FRAME FRAME_COUNT]]]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
renderer=${LCDFX_SCENE:-$root/build/lcdfx-scene}
folder=${1:-$root/build/samples}
shape=("${@:2}")

if [[ ! -x $renderer ]]; then
  echo "make-scene.sh: $renderer is not built; run samples/demo.sh first" >&2
  exit 1
fi
mkdir -p -- "$folder"
folder=$(realpath -- "$folder")
recipe="${shape[*]} $(cksum <"$renderer")"
if [[ -f $folder/scene.mp4 && -f $folder/scene-depth.mkv && $(cat "$folder/.scene" 2>/dev/null) == "$recipe" ]]; then
  exit 0
fi

work=$(mktemp -d "$folder/.scene-XXXXXX")
trap 'rm -rf "$work"' EXIT
encode() { ffmpeg -nostdin -v error -f yuv4mpegpipe -i - "$@"; }

echo "Rendering the sample scene into $folder" >&2
# The colour goes down the inner pipe, and the depth down the outer one by way of descriptor 3.
{
  "$renderer" /dev/stdout /dev/fd/3 "${shape[@]}" |
    encode -vf setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 \
      -c:v libx264 -preset veryfast -crf 14 -g 60 -movflags +faststart "$work/scene.mp4"
} 3>&1 | encode -c:v ffv1 -level 3 -g 1 "$work/scene-depth.mkv"

mv "$work"/scene* "$folder"
echo "$recipe" >"$folder/.scene"
