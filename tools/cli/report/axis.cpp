#include "report/axis.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "text.hpp"

namespace simdnn::cli {
namespace {

constexpr double most_intervals = 7;

/// The smallest of 1, 2 and 5 times a power of ten that is at least `size`.
double round_step(double size) {
  const double power = std::pow(10, std::floor(std::log10(size)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= size) {
      return factor * power;
    }
  }
  return 10 * power;
}

std::string tick_text(double value, double step) {
  if (value == 0) {
    return "0";
  }
  if (step < 1e-6 || step > 1e9) {
    return significant(value, 6);
  }
  return fixed(value, std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9))));
}

} // namespace

Axis::Axis(std::string title, Kind kind, double low, double high)
    : title_(std::move(title)), kind_(kind), low_(low), high_(high) {
  if (kind == Kind::logarithmic) {
    place_powers_of_ten();
  } else {
    place_even_ticks();
  }
}

void Axis::place_even_ticks() {
  if (low_ > high_) { // There are no values.
    low_ = high_ = 0;
  }
  if (high_ - low_ <= 1e-12 * std::abs(high_)) {
    low_ -= high_ == 0 ? 0 : std::abs(high_) / 10;
    high_ += high_ == 0 ? 1 : 0;
  }
  const double step =
      std::max(round_step((high_ - low_) / most_intervals), kind_ == Kind::whole ? 1.0 : 0.0);
  if (kind_ == Kind::snug) {
    low_ -= step / 10;
    high_ += step / 10;
  } else if (kind_ != Kind::whole) {
    low_ = std::floor(low_ / step + 1e-9) * step;
    high_ = std::ceil(high_ / step - 1e-9) * step;
  }
  const auto last = std::llround(std::floor(high_ / step + 1e-6));
  for (auto i = std::llround(std::ceil(low_ / step - 1e-6)); i <= last; ++i) {
    const double value = static_cast<double>(i) * step;
    ticks_.push_back({value, kind_ == Kind::percent ? tick_text(100 * value, 100 * step) + "%"
                                                    : tick_text(value, step)});
  }
}

void Axis::place_powers_of_ten() {
  const double margin = std::pow(high_ / low_, 0.04);
  low_ /= margin;
  high_ *= margin;
  const auto first = static_cast<int>(std::ceil(std::log10(low_)));
  const auto last = static_cast<int>(std::floor(std::log10(high_)));
  const int stride = 1 + (last - first) / static_cast<int>(most_intervals + 1);
  for (int exponent = last; exponent >= first; exponent -= stride) {
    const double value = std::pow(10, exponent);
    ticks_.push_back({value, significant(value, 1)});
  }
}

double Axis::position(double value) const {
  if (kind_ == Kind::logarithmic) {
    return std::log(std::max(value, low_) / low_) / std::log(high_ / low_);
  }
  return (value - low_) / (high_ - low_);
}

} // namespace simdnn::cli
