# shellcheck shell=bash
# Installs what building lcdfx needs, on Debian or Ubuntu. Sourced by samples/demo.sh and tests/run.sh.

BUILD_PACKAGES=(
  g++ cmake make ninja-build pkgconf ffmpeg python3-pip
  libavcodec-dev libavdevice-dev libavfilter-dev libavformat-dev libavutil-dev libswscale-dev
  libcxxopts-dev libfmt-dev libspdlog-dev libtomlplusplus-dev nlohmann-json3-dev
  libopenexr-dev libsdl2-dev libgmock-dev libgtest-dev
)

say() { printf 'lcdfx set-up: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

apt_as_root() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@")
  ((EUID == 0)) || command=(sudo "${command[@]}")
  "${command[@]}"
}

refresh_package_lists() {
  [[ -n ${lists_are_fresh:-} ]] || apt_as_root update || say "some package lists could not be refreshed"
  lists_are_fresh=1
}

# The upstream version that apt would install, such as 5.1.9. Empty when it has none.
offered_version() {
  LC_ALL=C apt-cache policy "$1" | sed -nE 's/^ *Candidate: ([0-9]+:)?([0-9][0-9.]*).*/\2/p'
}

require_recent_ffmpeg() {
  local version
  version=$(offered_version libavformat-dev)
  if [[ -n $version ]] && dpkg --compare-versions "$version" lt 5.1; then
    die "this system has FFmpeg $version, and lcdfx needs 5.1 or later; use Debian 12, Ubuntu 24.04 or later"
  fi
}

install_missing() {
  local package missing=()
  if ! have apt-get; then
    say "this is not Debian or Ubuntu, so nothing is installed; lcdfx needs the equivalents of: $*"
    return
  fi
  for package; do
    dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || have sudo || die "there is no sudo; as root, run: apt-get update && apt-get install ${missing[*]}"
  refresh_package_lists
  require_recent_ffmpeg
  apt_as_root install -y --no-install-recommends "${missing[@]}" >/dev/null
}

print_cuda_commands() {
  local system architecture
  # shellcheck source=/dev/null
  system=$(source /etc/os-release && echo "$ID${VERSION_ID:-}" | tr -d .)
  architecture=$(uname -m | sed s/aarch64/sbsa/)
  say "there is an NVIDIA driver, but no nvcc 12 or later in this system's packages."
  say "This build will use the CPU. For the GPU, run these and then this script again:"
  cat >&2 <<EOF
    wget https://developer.download.nvidia.com/compute/cuda/repos/$system/$architecture/cuda-keyring_1.1-1_all.deb
    sudo dpkg -i cuda-keyring_1.1-1_all.deb
    sudo apt-get update
    sudo apt-get install cuda-toolkit-$1
EOF
}

# Prints the newest CUDA that the driver runs, such as 12.4. Fails when there is no driver.
driver_cuda_version() { nvidia-smi 2>/dev/null | grep -oP 'CUDA (UMD )?Version: *\K[0-9]+\.[0-9]+'; }

have_recent_nvcc() {
  local nvcc
  for nvcc in "${CUDA_PATH:-/usr/local/cuda}/bin/nvcc" nvcc; do
    [[ $("$nvcc" --version 2>/dev/null) =~ release\ 1[2-9] ]] && return
  done
}

install_cuda_if_useful() {
  local driver offered
  driver=$(driver_cuda_version) || return 0
  if have_recent_nvcc; then return; fi
  if ((${driver%.*} < 12)); then
    say "the NVIDIA driver runs only CUDA $driver, so this build will use the CPU; the GPU needs driver 525 or later"
    return
  fi
  if ! have apt-get; then
    say "there is an NVIDIA driver but no nvcc; install the CUDA Toolkit $driver to use the GPU"
    return
  fi
  refresh_package_lists
  offered=$(offered_version nvidia-cuda-toolkit)
  # The toolkit depends on the distribution's driver libraries. Never let it remove the driver that works.
  if [[ -n $offered ]] && ((${offered%%.*} >= 12 && ${offered%%.*} <= ${driver%.*})); then
    say "installing nvidia-cuda-toolkit $offered, which is about 2 GB"
    if apt_as_root install -y --no-remove --no-install-recommends nvidia-cuda-toolkit >/dev/null; then return; fi
  fi
  print_cuda_commands "${driver/./-}"
}

# Installs the build's packages, and any others that are named.
set_up() {
  install_missing "${BUILD_PACKAGES[@]}" "$@"
  install_cuda_if_useful
  "$(dirname "${BASH_SOURCE[0]}")/onnxruntime.sh" || true # It says what is lost without it.
  # CMake reads this only for a new build folder, so one made with another generator goes on working.
  export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
}
