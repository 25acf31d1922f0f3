#!/usr/bin/env bash
# Tests cameras against real drivers: boots a Linux kernel under QEMU, with its test driver vivid.
#
#   apt-get download linux-image-VERSION-amd64 && dpkg -x linux-image-*.deb kernel
#   tests/live/v4l2/run.sh build/lcdfx kernel [v4l2loopback.ko]
#
# Needs qemu-system-x86, busybox-static, cpio, kmod, v4l-utils and ffmpeg. The guest sees this machine's
# files read-only, and has no network. With a v4l2loopback module for that kernel, it is tested too.
# shellcheck disable=SC2317  # The tests are called through check.
set -euo pipefail
lcdfx=$(realpath "$1") kernel=$(realpath "$2") loopback=${3:+$(realpath "$3")}
here=$(dirname "$(realpath "$0")")
version=$(basename "$kernel"/lib/modules/*)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/out
mkdir -p "$scratch"/initrd/{bin,host,modules} "$out"

[[ -e $kernel/lib/modules/$version/modules.dep ]] || depmod -b "$kernel" "$version"
mapfile -t modules < <(modprobe -d "$kernel" -S "$version" -a --show-depends virtio_pci 9pnet_virtio 9p vivid |
  awk '$1 == "insmod" && !seen[$2]++ {print $2}')
cp "${modules[@]}" ${loopback:+"$loopback"} "$scratch/initrd/modules"
cp "$(command -v busybox)" "$scratch/initrd/bin"
cp "$lcdfx" "$here/guest.sh" "$out"
cat >"$scratch/initrd/init" <<INIT
#!/bin/busybox sh
/bin/busybox --install -s /bin
cd /modules
for module in ${modules[*]##*/}; do
  [ \$module = vivid.ko ] || insmod \$module
done
insmod vivid.ko node_types=0x101 num_inputs=1 input_types=0 num_outputs=1 output_types=1 ccs_out_mode=7
[ -e v4l2loopback.ko ] && insmod v4l2loopback.ko exclusive_caps=1 video_nr=10
mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 host /host
mount -t 9p -o trans=virtio,msize=512000 out /host/mnt
mount -t devtmpfs dev /host/dev
mount -t proc proc /host/proc
mount -t sysfs sys /host/sys
mount -t tmpfs tmp /host/tmp
chroot /host /bin/bash /mnt/guest.sh
poweroff -f
INIT
chmod +x "$scratch/initrd/init"
(cd "$scratch/initrd" && find . | cpio --quiet -o -H newc >../initrd.cpio)

ffmpeg -v error -f lavfi -i color=0xC83C28:s=1280x48:r=5:d=2,format=rgb24,scale=out_color_matrix=bt709,format=yuv420p \
  "$out/red.y4m"
timeout 1200 qemu-system-x86_64 -m 1024 -cpu Nehalem -nographic -no-reboot -nic none \
  -kernel "$kernel/boot/vmlinuz-$version" -initrd "$scratch/initrd.cpio" \
  -append "console=ttyS0 quiet panic=-1 mitigations=off" \
  -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
  -virtfs "local,path=$out,mount_tag=out,security_model=none" </dev/null >"$scratch/console"

failures=0
check() {
  if "${@:2}"; then echo "ok      $1"; else echo "FAILED  $1" && failures=$((failures + 1)); fi
}
says() { grep -qE "$2" "$out/$1.log"; }
plays() { [[ $(ffmpeg -v error -xerror -i "$out/$1" -f framecrc - | grep -c '^0,') -gt 0 ]]; }
# is_near "A B C" "A B C": three samples, each within 4.
is_near() { awk '{exit (($1-$4)^2 > 16 || ($2-$5)^2 > 16 || ($3-$6)^2 > 16 || NF != 6)}' <<<"$1 $2"; }
colour_at() { ffmpeg -v error "${@:3}" -vf "format=rgb24,crop=1:1:$1:$2" -frames:v 1 -f rawvideo - | od -An -tu1; }

tail -n +1 "$out"/*.log || cat "$scratch/console"
check "the largest smooth mode is chosen" says best '640x480 at (25|30) fps'
check "its colours are right" is_near "$(colour_at 280 400 -i "$out/best.mkv")" "0 191 0"
check "a size and rate can be asked for" says unplugged '320x180 at 5 fps'
check "a size that it lacks is refused" says odd 'does not offer 333x333, only .*640x480'
check "a busy camera is named" says busy 'video0: in use by another program'
check "a forbidden camera is named" says forbidden "video0: permission denied.*'video'"
check "an output is no camera" says backwards 'video1: gives no pictures'
check "an output device is told the format" says output "Pixel Format +: 'YU12'"
if says output '^dd: error writing'; then
  echo "skipped and takes frames: this kernel's vivid refuses every write(), even dd's"
else
  check "and takes frames" says output 'Wrote /dev/video1'
fi
check "an unplugged camera is named" says unplugged 'unplugged; the recording so far is in'
check "and its recording plays" plays unplugged.mp4
if [[ -n $loopback ]]; then
  check "v4l2loopback gives the right colours, read as BT.601" \
    is_near "$(colour_at 600 20 -f rawvideo -s 1280x48 -pix_fmt yuv420p -i "$out/loopback.yuv")" "200 60 40"
  check "and takes a second writer, of another size" says again 'Wrote /dev/video10'
  check "and can be read as a camera" is_near "$(colour_at 600 20 -i "$out/loopback.png")" "200 60 40"
fi
exit $((failures > 0))
