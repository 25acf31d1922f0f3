#!/usr/bin/env bash
# Checks the source without running it. tests/run.sh installs the tools.
#
#   tests/lint.sh [format] [shell] [python] [layers] [tidy]
#
# LCDFX_TIDY_ONLY=REGEX limits clang-tidy to the targets that match, such as lcdfx_media.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each release of LLVM formats and warns a little differently, so one of them is the judge.
LLVM_VERSION=14
PYTHON_TOOLS=(ruff==0.14.0 mypy==1.18.2)

# What each folder may include, besides itself, the public headers and the standard library.
declare -A MAY_INCLUDE=(
  [host/include]=''
  [host/effect]=''
  [host/backend]='effect'
  [host/cpu]='backend effect'
  [cuda]='backend effect libav cuda'
  [host/settings]='effect libav'
  [host/media]='libav'
  [host/depth]='media libav'
  [host/pipeline]='backend cpu cuda depth effect media settings libav'
  [host/bench]='backend cpu depth effect media pipeline libav'
  [host/shards]='depth media pipeline libav'
  [cli]='spdlog'
  [samples]='cuda_runtime'
)
GUARDED='backend|bench|cpu|cuda_runtime|cuda|depth|effect|media|pipeline|settings|shards|libav|spdlog'

sources() { find .ci cli cuda host samples tests -type f -regextype egrep -regex ".*($1)" | sort; }

have_pinned() {
  command -v "$1-$LLVM_VERSION" >/dev/null && return
  echo "SKIPPED: $1, because the rules are those of $1-$LLVM_VERSION, which is not installed"
  return 1
}

check_format() {
  have_pinned clang-format || return 0
  sources '\.(cpp|hpp|h|cu|cuh)' | xargs "clang-format-$LLVM_VERSION" --dry-run --Werror
}

check_shell() { sources '\.sh|\.ci/run' | xargs shellcheck --external-sources; }

check_python() {
  local files tools=.deps/python-lint
  mapfile -t files < <(sources '\.py')
  ((${#files[@]} > 0)) || return 0
  [[ -x $tools/bin/pip ]] || python3 -m venv "$tools" || return
  "$tools/bin/pip" install --quiet --disable-pip-version-check "${PYTHON_TOOLS[@]}" &&
    "$tools/bin/ruff" check "${files[@]}" &&
    "$tools/bin/ruff" format --check "${files[@]}" &&
    "$tools/bin/mypy" "${files[@]}"
}

check_layers() {
  local folder allowed status=0
  for folder in cli cuda samples host/*/; do
    folder=${folder%/}
    if [[ ! -v MAY_INCLUDE[$folder] ]]; then
      echo "$folder: add this folder to MAY_INCLUDE in tests/lint.sh"
      status=1
      continue
    fi
    allowed="${folder##*/} ${MAY_INCLUDE[$folder]}"
    # A path through ".." or "host/" would get round the rule, so neither is ever allowed.
    if grep -rnP "^\s*#\s*include\s*[<\"](?!(${allowed// /|})(?<=[a-z]))(\.\./|host/|($GUARDED)\w*[/.](?!hpp))" "$folder"; then
      echo "$folder may include only: $allowed"
      status=1
    fi
  done
  return "$status"
}

# The release preset compiles each target as one file, so the system's headers are parsed once for each.
check_tidy() {
  have_pinned clang-tidy || return 0
  echo "clang-tidy $LLVM_VERSION cannot parse CUDA 12 or 13; the kernels are held to nvcc's warnings instead"
  cmake --preset release >/dev/null || return
  sed -nE 's/^ *"file": "(.*\.(cxx|cpp))",?$/\1/p' build/compile_commands.json | sort -u |
    grep -E "${LCDFX_TIDY_ONLY:-.}" |
    xargs -d '\n' -n 1 -P "$(nproc)" "clang-tidy-$LLVM_VERSION" -p build --quiet --extra-arg=-w 2>&1 |
    sed '/ warnings\? generated\.$/d'
}

(($# > 0)) || set -- format shell python layers tidy
status=0
for check; do
  echo "-- $check"
  "check_$check" || status=1
done
((status == 0))
