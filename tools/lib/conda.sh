# shellcheck shell=bash

# conda_package NAME VERSION: unpacks conda-forge's x86-64 build of one package under .cache, once,
# and prints its prefix. For what Debian 12 lacks.
conda_package() {
  local prefix=$PWD/.cache/$1-$2
  if ! compgen -G "$prefix/conda-meta/$1-*.json" >/dev/null; then
    if ! command -v micromamba >/dev/null; then
      echo "$1 $2 comes from conda-forge: install micromamba first" >&2
      return 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --platform linux-64 \
      --no-deps "$1=$2" >&2 || return
  fi
  echo "$prefix"
}
