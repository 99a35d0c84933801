# shellcheck shell=bash

# conda_package VERSION NAME...: unpacks conda-forge's x86-64 build of these packages alone under
# .cache, once, and prints their prefix. For what Debian 12 lacks.
conda_package() {
  local prefix=$PWD/.cache/$2-$1 names=("${@:2}")
  if ! compgen -G "$prefix/conda-meta/${names[-1]}-*.json" >/dev/null; then
    if ! command -v micromamba >/dev/null; then
      echo "$2 $1 comes from conda-forge: install micromamba first" >&2
      return 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --platform linux-64 \
      --no-deps "${names[@]/%/=$1}" >&2 || return
  fi
  echo "$prefix"
}
