#pragma once

#include <utility>
#include <variant>

#include "simdnn/network.hpp"

namespace simdnn {

/// An object whose element type is chosen at run time.
template <template <class> class Typed>
using InPrecision = std::variant<Typed<float>, Typed<double>>;

template <template <class> class Typed, class... Arguments>
InPrecision<Typed> make_in_precision(Precision precision, Arguments&&... arguments) {
  if (precision == Precision::f64) {
    return InPrecision<Typed>(std::in_place_type<Typed<double>>,
                              std::forward<Arguments>(arguments)...);
  }
  return InPrecision<Typed>(std::in_place_type<Typed<float>>,
                            std::forward<Arguments>(arguments)...);
}

} // namespace simdnn
