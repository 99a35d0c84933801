#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "support/child_process.hpp"
#include "support/fixtures.hpp"

namespace simdnn::test {
namespace {

/// Sets or, given null, removes an environment variable until the end of the scope.
class ScopedVariable {
public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* previous = std::getenv(name)) {
      previous_ = previous;
    }
    assign(value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { assign(previous_ ? previous_->c_str() : nullptr); }

private:
  void assign(const char* value) const {
    if (value == nullptr) {
      unsetenv(name_);
    } else {
      setenv(name_, value, 1);
    }
  }

  const char* name_;
  std::optional<std::string> previous_;
};

TEST_CASE("a context uses the fastest instruction set, or the one it is given") {
  const ScopedVariable unset("SIMDNN_ISA", nullptr);
  const std::vector<Isa> supported = supported_isas();
  REQUIRE_FALSE(supported.empty());
  CHECK(Context().isa() == supported.back());
  for (const Isa isa : {Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon}) {
    if (!std::ranges::contains(supported, isa)) {
      CHECK(contains(message_of<std::invalid_argument>([&] { return Context({.isa = isa}); }),
                     std::string(name(isa))));
    } else {
      CHECK(Context({.isa = isa}).isa() == isa);
    }
  }
}

TEST_CASE("the environment overrides the defaults, but not explicit options") {
  const std::vector<Isa> supported = supported_isas();
  const ScopedVariable isa("SIMDNN_ISA", std::string(name(supported.front())).c_str());
  const ScopedVariable threads("SIMDNN_THREADS", "7");
  CHECK(Context().isa() == supported.front());
  CHECK(Context().threads() == 7);
  const Context explicit_context({.threads = 2, .isa = supported.back()});
  CHECK(explicit_context.isa() == supported.back());
  CHECK(explicit_context.threads() == 2);
}

TEST_CASE("a bad setting is an error that names it") {
  const auto error_with = [](const char* variable, const char* value) {
    const ScopedVariable scoped(variable, value);
    return message_of<std::invalid_argument>([] { return Context(); });
  };
  CHECK(contains(error_with("SIMDNN_ISA", "avx3"), "SIMDNN_ISA"));
  for (const char* value : {"many", "-1", "2x", "99999999999999999999"}) {
    CHECK(contains(error_with("SIMDNN_THREADS", value), "SIMDNN_THREADS"));
  }
  CHECK_THROWS_AS(Context({.threads = -1}), std::invalid_argument);
}

TEST_CASE("aligned memory starts on a cache line") {
  for (const Index cols : {1, 1000, 1'000'000}) {
    const Matrix<float> matrix(1, cols);
    CHECK(reinterpret_cast<std::uintptr_t>(matrix.values().data()) % 64 == 0);
  }
  CHECK_THROWS_AS(Matrix<float>(-1, 2), std::length_error);
  CHECK_THROWS_AS(Matrix<float>(INT64_MAX, 2), std::length_error);
}

TEST_SUITE("native") {

  TEST_CASE("an affinity mask limits the default thread count, not an explicit one") {
    const ScopedVariable unset("SIMDNN_THREADS", nullptr);
    CHECK(holds_in_child([] {
      cpu_set_t one_core;
      CPU_ZERO(&one_core);
      CPU_SET(sched_getcpu(), &one_core);
      return sched_setaffinity(0, sizeof one_core, &one_core) == 0 && Context().threads() == 1 &&
             Context({.threads = 4}).threads() == 4;
    }));
  }
}

} // namespace
} // namespace simdnn::test
