#pragma once

#include <functional>
#include <initializer_list>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "simdnn/matrix.hpp"
#include "text.hpp"

// The values of options, from their text. Each reader throws a `UsageError` that says what it
// needs.
namespace simdnn::cli {

/// The command itself is wrong, whatever the data: exit status 2.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void reject(std::string_view text, const std::string& needed);

Index read_whole(std::string_view text, Index least,
                 Index most = std::numeric_limits<Index>::max());
double read_positive(std::string_view text);
double read_non_negative(std::string_view text);
/// From 0 up to, but not including, 1.
double read_share(std::string_view text);
std::vector<std::string> read_list(std::string_view text);
bool is_number(std::string_view text);

/// The choice that `name_of` calls `text`.
template <class T>
T read_choice(std::string_view text, std::initializer_list<T> choices,
              std::string_view (*name_of)(T)) {
  std::vector<std::string> names;
  for (const T choice : choices) {
    if (name_of(choice) == text) {
      return choice;
    }
    names.emplace_back(name_of(choice));
  }
  reject(text, "one of " + join(names, ", "));
}

/// Runs `action`, and puts `context` before the message of its `UsageError`.
void explain_usage(const std::string& context, const std::function<void()>& action);

} // namespace simdnn::cli
