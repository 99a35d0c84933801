fuzz_dependencies = [test_support_dep, simdnn_io_dep]
fuzz_targets = static_library('fuzz-targets', 'targets.cpp',
  dependencies: fuzz_dependencies,
  override_options: test_options,
)

test('fuzz-replay',
  executable('test-fuzz-replay', 'replay_test.cpp',
    cpp_args: '-DSIMDNN_FUZZ_SEEDS="@0@"'.format(meson.current_source_dir() / 'seeds'),
    link_with: fuzz_targets,
    dependencies: fuzz_dependencies,
    override_options: test_options,
  ),
  timeout: 300,
)

# These need Clang, and are built only by name: see README.md.
if '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
  foreach reader : ['table', 'idx', 'model']
    executable('fuzz-' + reader, 'entry.cpp',
      cpp_args: '-DSIMDNN_FUZZ_TARGET=' + reader,
      link_args: '-fsanitize=fuzzer',
      link_with: fuzz_targets,
      dependencies: fuzz_dependencies,
      build_by_default: false,
    )
  endforeach
endif
