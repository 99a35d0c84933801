#include "values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace simdnn::cli {
namespace {

template <class T>
std::optional<T> parse(std::string_view text) {
  if (text.starts_with('+')) {
    text.remove_prefix(1);
  }
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
    return {};
  }
  return value;
}

double read_number(std::string_view text, bool (*allowed)(double), const char* needed) {
  const auto value = parse<double>(text);
  if (!value || !allowed(*value)) {
    reject(text, needed);
  }
  return *value;
}

} // namespace

void reject(std::string_view text, const std::string& needed) {
  throw UsageError("needs " + needed + ", not '" + std::string(text) + "'");
}

Index read_whole(std::string_view text, Index least, Index most) {
  const auto value = parse<Index>(text);
  if (!value || *value < least) {
    reject(text, "a whole number of at least " + grouped(least));
  }
  if (*value > most) {
    reject(text, "a number of at most " + grouped(most));
  }
  return *value;
}

double read_positive(std::string_view text) {
  return read_number(text, [](double value) { return value > 0; }, "a number above 0");
}

double read_non_negative(std::string_view text) {
  return read_number(text, [](double value) { return value >= 0; }, "a number of at least 0");
}

double read_share(std::string_view text) {
  return read_number(
      text, [](double value) { return value >= 0 && value < 1; },
      "a number of at least 0 and below 1");
}

std::vector<std::string> read_list(std::string_view text) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    std::string item(text.substr(start, end - start));
    item.erase(item.find_last_not_of(' ') + 1);
    items.push_back(item.erase(0, item.find_first_not_of(' ')));
    start = end + 1;
  }
  return items;
}

bool is_number(std::string_view text) {
  return parse<double>(text).has_value();
}

void explain_usage(const std::string& context, const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    throw UsageError(context + error.what());
  }
}

} // namespace simdnn::cli
