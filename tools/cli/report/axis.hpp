#pragma once

#include <string>
#include <vector>

namespace simdnn::cli {

/// A range of values with round ticks.
class Axis {
public:
  enum class Kind {
    linear,      ///< Widened to the next ticks.
    snug,        ///< Barely wider than its values.
    whole,       ///< Ticks at whole numbers only.
    percent,     ///< Shares of 1.
    logarithmic, ///< Values at or below zero are drawn at the low end.
  };
  struct Tick {
    double value;
    std::string text;
  };

  /// Covers at least [low, high].
  Axis(std::string title, Kind kind, double low, double high);

  /// 0 at the low end, 1 at the high end.
  double position(double value) const;
  const std::string& title() const { return title_; }
  const std::vector<Tick>& ticks() const { return ticks_; }

private:
  void place_even_ticks();
  void place_powers_of_ten();

  std::string title_;
  Kind kind_;
  double low_;
  double high_;
  std::vector<Tick> ticks_;
};

} // namespace simdnn::cli
