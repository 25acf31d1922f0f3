#!/usr/bin/env bash
# Runs inside the machine that run.sh boots, and leaves in /mnt what that script then checks.
# /dev/video0 is vivid's webcam, and /dev/video1 its output.
export PATH=/tmp:/usr/bin:/usr/sbin
cd /mnt || exit
cp lcdfx /tmp

until_started() { while kill -0 "$2" && ! grep -q -- '->' "$1"; do sleep 1; done; }

lcdfx /dev/video0 best.mkv --duration 0.5 --mask none --quality lossless 2>best.log
lcdfx /dev/video0 odd.mp4 --camera-size 333x333 2>odd.log
lcdfx /dev/video1 backwards.mp4 2>backwards.log
setpriv --reuid 65534 --regid 65534 --clear-groups lcdfx /dev/video0 /tmp/forbidden.mp4 2>forbidden.log

lcdfx /dev/video0 /dev/video1 --camera-size 320x180 --camera-rate 5 --duration 1 2>output.log
v4l2-ctl -d /dev/video1 --get-fmt-video-out >>output.log
dd if=/dev/zero of=/dev/video1 bs=86400 count=3 2>>output.log

if [[ -e /dev/video10 ]]; then
  { head -1 red.y4m && while tail -n +2 red.y4m; do :; done; } | lcdfx - /dev/video10 --mask none 2>loopback.log &
  writer=$!
  until_started loopback.log $writer
  sleep 3
  v4l2-ctl -d /dev/video10 --get-fmt-video --get-parm --stream-mmap --stream-count 2 --stream-to loopback.yuv >reader.log 2>&1
  lcdfx /dev/video10 loopback.png --mask none 2>>reader.log
  kill $writer
  wait $writer
  lcdfx /dev/video0 /dev/video10 --camera-size 1280x720 --cell 12 --duration 1 2>again.log
fi

lcdfx /dev/video0 unplugged.mp4 --camera-size 320x180 --camera-rate 5 2>unplugged.log &
recorder=$!
until_started unplugged.log $recorder
lcdfx /dev/video0 busy.mp4 2>busy.log
v4l2-ctl -d /dev/video0 --set-ctrl disconnect=1
wait $recorder
sync
