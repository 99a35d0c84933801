#include "console.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "text.hpp"

namespace simdnn::cli {

bool print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return true;
  }
  if (errno != EPIPE) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
  return false;
}

void print_status(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void print_notes(const std::vector<io::Note>& notes) {
  for (const io::Note& note : notes) {
    print_status(printable(note.text) + (note.option.empty() ? "" : "  [" + note.option + "]") +
                 "\n");
  }
}

} // namespace simdnn::cli
