#pragma once

#include <memory>

#include "worker.hpp"

namespace bench {

/// The operands of c = a·b, or of the layer c = tanh(a·b + bias). Copies share the memory.
template <class T>
class Product {
public:
  explicit Product(const Work& work)
      : a(operand(work, "a", work.m, work.k, work.transpose_a)),
        b(operand(work, "b", work.k, work.n, work.transpose_b)),
        bias(operand(work, "bias", 1, work.n, false)), c(result_storage(work)) {}

  /// A job that calls `run`, which must not outlive these operands otherwise.
  template <class Run>
  Job job(Run run) const {
    return job_writing(storage_.back(), [keep_alive = storage_, run] { run(); });
  }

private:
  simdnn::MatrixView<T> operand(const Work& work, const char* name, Index rows, Index cols,
                                bool transposed) {
    storage_.push_back(std::make_shared<Matrix<T>>(transposed ? input<T>(work, name, cols, rows)
                                                              : input<T>(work, name, rows, cols)));
    const auto view = storage_.back()->view();
    return transposed ? view.transposed() : view;
  }

  simdnn::MatrixView<T> result_storage(const Work& work) {
    return storage_.emplace_back(std::make_shared<Matrix<T>>(work.m, work.n))->view();
  }

  std::vector<std::shared_ptr<Matrix<T>>> storage_;

public:
  simdnn::MatrixView<const T> a;
  simdnn::MatrixView<const T> b;
  simdnn::MatrixView<const T> bias;
  simdnn::MatrixView<T> c;
};

/// The distance between the stored rows of an operand, as BLAS takes it.
template <class T>
Index leading_dimension(simdnn::MatrixView<T> operand, bool transposed) {
  return transposed ? operand.col_stride : operand.row_stride;
}

} // namespace bench
