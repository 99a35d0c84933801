project('simdnn', 'cpp', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2',
                    'pkgconfig.relocatable=true'],
)

# Multiply-adds are fused where the source says so and nowhere else, so that results do not depend
# on the compiler's choices.
add_project_arguments('-ffp-contract=off', language: 'cpp')

public_include = include_directories('include')
private_include = include_directories('src')
threads = dependency('threads')

subdir('src')
if get_option('io').allowed()
  subdir('src/io')
  if get_option('tools').allowed()
    subdir('tools')
  endif
endif
subdir('packaging')
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
  subdir('docs/examples')
endif
if get_option('benchmarks').disable_auto_if(meson.is_subproject()).allowed()
  subdir('bench')
endif
