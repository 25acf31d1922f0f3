#!/usr/bin/env bash
# Draws the pictures of README.md and docs/gallery.md from the sample scene, into FOLDER (docs/images).
# Needs build/lcdfx and build/lcdfx-scene, or the programs that LCDFX and LCDFX_SCENE name.
#
#   samples/gallery.sh [FOLDER]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
lcdfx=${LCDFX:-$root/build/lcdfx}
images=${1:-$root/docs/images}

# Whole cells, and narrow enough for a page to show unscaled: scaling turns the mask into moire.
SIZE=(816 456)
declare -A FRAME=([day]=30 [night]=150)

if [[ ! -x $lcdfx ]]; then
  echo "gallery.sh: $lcdfx is not built; run samples/demo.sh first" >&2
  exit 1
fi
mkdir -p -- "$images"
images=$(realpath -- "$images")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# keep NAME FILE FILTER. PNG, because lossy formats smear the subpixels' colours.
keep() {
  ffmpeg -nostdin -v error -y -i "$2" -vf "$3" -frames:v 1 -update 1 -pix_fmt rgb24 -pred mixed \
    -compression_level 9 "$images/$1.png"
}

# draw NAME TIME_OF_DAY FILTER [OPTIONS]
draw() {
  "$lcdfx" "$work/$2/scene.mp4" "$work/drawn.png" -y --quiet --backend cpu "${@:4}"
  keep "$1" "$work/drawn.png" "$3"
}

# The same, with the depth fade.
draw_faded() { draw "$@" --depth "$work/$2/scene-depth.mkv" --near 2.5 --far 10; }

# enlarged WIDTH:HEIGHT:LEFT:TOP TIMES
enlarged() { echo "crop=$1,scale=iw*$2:ih*$2:flags=neighbor"; }

for time_of_day in "${!FRAME[@]}"; do
  "$root/samples/make-scene.sh" "$work/$time_of_day" "${SIZE[@]}" "${FRAME[$time_of_day]}" 1
done

keep source "$work/day/scene.mp4" null
draw_faded lcd day null
draw_faded close-up day "$(enlarged 204:114:300:132 4)"
draw_faded fade day null --show-depth
draw_faded beyond-original day null --beyond original
keep source-night "$work/night/scene.mp4" null
draw_faded night-vision night null --night-vision

draw preset-tutorial day null --preset tutorial
draw_faded preset-handheld day null --preset handheld
draw preset-billboard day null --preset billboard
# A burst that fills its whole period is sure to cover this one frame.
draw_faded preset-glitch day null --preset glitch --glitch-length 60 --seed 4
draw_faded preset-goggles night null --preset goggles
draw_faded preset-white-phosphor night null --preset white-phosphor

for mask in rgb bgr horizontal rgbw pentile led grid none; do
  draw "mask-$mask" day "$(enlarged 90:90:522:360 2)" --mask "$mask" --cell 18
done
echo "The pictures are in $images"
