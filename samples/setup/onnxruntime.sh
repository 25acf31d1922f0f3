#!/usr/bin/env bash
# Puts ONNX Runtime, which `lcdfx --depth auto` needs, in .deps/onnxruntime. CMake finds it there.
#
#   samples/setup/onnxruntime.sh           the CPU library, unless one is there already
#   samples/setup/onnxruntime.sh --cuda    the library with the CUDA provider, which needs CUDA and cuDNN
#
# The library comes out of Microsoft's own package on PyPI. Nothing is installed into Python.
set -euo pipefail

target=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.deps/onnxruntime

fail() {
  echo "ONNX Runtime is not set up: $1. Everything but --depth auto works without it." >&2
  exit 1
}

case ${1:-} in
  '')
    package=onnxruntime
    [[ ! -e $target/libonnxruntime.so ]] || exit 0
    ;;
  --cuda) package=onnxruntime-gpu ;;
  *)
    echo "usage: $0 [--cuda]" >&2
    exit 2
    ;;
esac

python3 -m pip --version >/dev/null 2>&1 || fail "it needs pip (apt-get install python3-pip)"

mkdir -p "$(dirname "$target")"
work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT

echo "Fetching $package from PyPI" >&2
python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --dest "$work" \
  "$package>=1.20" || fail "pip could not download $package"
python3 -m zipfile --extract "$work"/*.whl "$work/wheel"

libraries=("$work"/wheel/onnxruntime/capi/libonnxruntime.so.*)
[[ -e ${libraries[0]} ]] || fail "$package holds no shared library for this machine"
mkdir "$work/new"
ln -s "$(basename "${libraries[0]}")" "$work/new/libonnxruntime.so"
mv "$work"/wheel/onnxruntime/{capi/libonnxruntime*,LICENSE,ThirdPartyNotices.txt} "$work/new"
rm -rf "$target"
mv "$work/new" "$target"
echo "ONNX Runtime is in $target" >&2
