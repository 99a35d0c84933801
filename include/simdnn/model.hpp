#pragma once

#include <memory>
#include <span>

#include "simdnn/context.hpp"
#include "simdnn/dataset.hpp"
#include "simdnn/matrix.hpp"
#include "simdnn/network.hpp"

namespace simdnn {

enum class Output {
  prediction, ///< Class probabilities, or regression targets in their own units.
  last_layer, ///< Logits, or scaled targets.
};

/// A network laid out for inference in T. Immutable: any number of threads may share it, each with
/// a workspace of its own. `predict` allocates nothing, takes no lock and starts no thread, and a
/// row gives the same bits alone as in any batch.
template <Real T>
class Model {
public:
  struct Storage;

  /// Takes only its instruction set from the context.
  explicit Model(const Network& network, const Context& context = default_context());

  Index inputs() const;
  Index outputs() const;

  /// Scratch memory for one thread's predictions, of any number of rows.
  class Workspace {
  public:
    explicit Workspace(const Model& model);

  private:
    friend Model;
    T* memory_for(const Storage& storage);

    AlignedVector<T> values_;
  };

  /// One row of raw features. Throws `std::invalid_argument` for a wrong length.
  void predict(std::span<const T> features, std::span<T> outputs, Workspace& workspace,
               Output output = Output::prediction) const;
  /// rows × inputs() raw features to rows × outputs(), whose rows are contiguous.
  void predict(const Features& features, MatrixView<T> outputs, Workspace& workspace,
               Output output = Output::prediction) const;

  /// For the library's own use.
  const Storage& storage() const { return *storage_; }

private:
  std::shared_ptr<const Storage> storage_;
};

/// Predicts every row of a set, which needs no labels, in the network's own precision and on all
/// the context's threads. A feature that is not finite gives an error that names its row.
Matrix<double> predict(const Network& network, const Dataset& data,
                       Output output = Output::prediction,
                       const Context& context = default_context());

} // namespace simdnn
