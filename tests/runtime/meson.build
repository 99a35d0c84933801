runtime_tests = files(
  'cgroup_test.cpp',
  'context_test.cpp',
  'float_mode_test.cpp',
  'governor_test.cpp',
  'threads_test.cpp',
)
runtime_link_args = []
# Sanitizers bring an operator new of their own.
if get_option('b_sanitize') == 'none'
  runtime_tests += files('allocation_test.cpp')
  runtime_link_args += '-Wl,--wrap=pthread_mutex_lock'
endif

test('runtime', executable('test-runtime', runtime_tests,
  include_directories: private_include,
  link_args: runtime_link_args,
  dependencies: test_support_dep,
  override_options: test_options,
), timeout: 600)
