#!/bin/sh
# Usage: netlib.sh SHIM PROGRAM INPUT
# Runs one of Netlib's level-3 CBLAS test programs on simdnn's GEMM, with sizes up to its limit.
set -eu

output=$(
  sed -e '/^cblas_.gemm/!s/^\(cblas_[a-z0-9]* *\)T/\1F/' \
    -e 's/^.*\(NUMBER OF VALUES OF N\)$/9 \1/' \
    -e 's/^[0-9 ]*\(VALUES OF N\)$/0 1 2 3 7 16 17 33 65 \1/' "$3" | LD_PRELOAD=$1 "$2"
)
echo "$output"

# The program exits with 0 even when it fails.
for line in 'simdnn answers' 'gemm  PASSED THE TESTS OF ERROR-EXITS' \
  'gemm  PASSED THE COLUMN-MAJOR COMPUTATIONAL TESTS' \
  'gemm  PASSED THE ROW-MAJOR    COMPUTATIONAL TESTS'; do
  echo "$output" | grep -qF "$line"
done
