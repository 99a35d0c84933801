# shellcheck shell=bash

# with_clang COMMAND...: runs it with Clang as the compiler. Left alone, Clang would take the
# standard library of the system's GCC, which may be older than the one on the PATH.
with_clang() {
  local library
  library=--gcc-install-dir=$(realpath "$(dirname "$(g++ -print-libgcc-file-name)")")
  CC="ccache clang-22 $library" CXX="ccache clang++-22 $library" "$@"
}
