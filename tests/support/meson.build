# doctest is one header. A cross build finds no package for it, but can use the same file.
doctest = dependency('doctest', required: not meson.is_cross_build())
test_include = include_directories('..')
doctest_args = ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS']
# Under Clang, doctest 2.4 includes <ciso646>, which warns that it is obsolete.
if cpp.get_id() == 'clang'
  doctest_args += '-Wno-#warnings'
endif

test_support_lib = static_library('test-support',
  'main.cpp', 'child_process.cpp', 'compare.cpp', 'fixtures.cpp', 'reference.cpp', 'samples.cpp',
  cpp_args: doctest_args,
  include_directories: test_include,
  dependencies: [doctest, simdnn_dep],
  override_options: test_options,
)

# Brings main(), doctest, the core library and the headers "support/*.hpp".
test_support_dep = declare_dependency(
  link_with: test_support_lib,
  compile_args: doctest_args,
  include_directories: test_include,
  dependencies: [doctest, simdnn_dep],
)

test('support', executable('test-support-self', 'compare_test.cpp',
  dependencies: test_support_dep,
  override_options: test_options,
))
