#pragma once

// The examples that end each `--help`.
namespace simdnn::cli::help {

inline constexpr const char* overview = R"(Examples:
  simdnn train data/iris.csv
  simdnn predict runs/iris-1/model.safetensors new-flowers.csv
  simdnn train --help

Exit status: 0 done, 1 bad data or a failed run, 2 bad usage.)";

inline constexpr const char* train =
    R"(Settings without a default here are chosen from the size of the data.
Ctrl-C stops after the current epoch and keeps the best model so far.

Examples:
  simdnn train data/iris.csv
  simdnn train houses.csv --label price --ignore address --out runs/houses
  simdnn train data/mnist --hidden 256,128 --epochs 20 --dropout 0.1
  simdnn train more.csv --from runs/houses/model.safetensors --lr 0.0003)";

inline constexpr const char* eval = R"(Examples:
  simdnn eval runs/iris-1/model.safetensors other-flowers.csv
  simdnn eval runs/mnist-1/model.safetensors data/mnist --json)";

inline constexpr const char* predict = R"(Examples:
  simdnn predict runs/iris-1/model.safetensors new-flowers.csv > species.csv
  echo 5.1,3.5,1.4,0.2 | simdnn predict runs/iris-1/model.safetensors - --proba)";

inline constexpr const char* check = R"(Examples:
  simdnn check data/iris.csv --hidden 8 --activation tanh
  simdnn check data/mnist --l2 0.001 --dropout 0.2)";

inline constexpr const char* sweep =
    R"(Repeat a training option to vary it. Every combination runs with every seed.

Examples:
  simdnn sweep data/iris.csv --hidden 8 --hidden 16 --seeds 5
  simdnn sweep data/mnist --lr 0.001 --lr 0.01 --dropout 0 --dropout 0.2)";

inline constexpr const char* info = R"(Examples:
  simdnn info
  SIMDNN_ISA=sse2 SIMDNN_THREADS=1 simdnn info)";

} // namespace simdnn::cli::help
