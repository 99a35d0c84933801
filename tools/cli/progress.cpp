#include "progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "console.hpp"
#include "text.hpp"

namespace simdnn::cli {
namespace {

constexpr double seconds_between_redraws = 0.05;
constexpr double most_seconds_between_lines = 5;
constexpr Index plain_lines = 20;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 2 ? size.ws_col : 80;
}

std::string bar(Index step, Index total) {
  constexpr std::size_t length = 12;
  const auto full =
      static_cast<std::size_t>(length * static_cast<double>(step) / static_cast<double>(total));
  std::string text;
  for (std::size_t i = 0; i < length; ++i) {
    text += i < full ? "█" : "░";
  }
  return text;
}

} // namespace

Progress::Progress(std::string unit, Index total)
    : unit_(std::move(unit)), total_(total), on_terminal_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (on_terminal_ && shown_step_ > 0) {
    print_status("\n");
  }
}

bool Progress::is_due(Index step) const {
  if (shown_step_ == 0 || step == total_) {
    return true;
  }
  if (on_terminal_) {
    return since_shown_.seconds() >= seconds_between_redraws;
  }
  return step % ((total_ - 1) / plain_lines + 1) == 0 ||
         since_shown_.seconds() >= most_seconds_between_lines;
}

void Progress::show(Index step, const std::string& detail) {
  if (step == shown_step_) {
    return;
  }
  shown_step_ = step;
  since_shown_ = {};
  const std::string total = std::to_string(total_);
  std::string count = std::to_string(step);
  count.insert(0, total.size() - count.size(), ' ');
  const std::string line = unit_ + " " + count + "/" + total + "  " + printable(detail);
  if (on_terminal_) {
    // A line that wrapped could not be redrawn.
    print_status("\r" + shortened(bar(step, total_) + " " + line, terminal_width() - 1) + "\033[K");
  } else {
    print_status(line + "\n");
  }
}

} // namespace simdnn::cli
