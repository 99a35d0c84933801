#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  doctest::Context context(argc, argv);
  // A variable reaches every test program, where an argument would upset those that are scripts.
  if (const char* suites = std::getenv("SIMDNN_SKIP_SUITES")) {
    context.addFilter("test-suite-exclude", suites);
  }
  return context.run();
}
