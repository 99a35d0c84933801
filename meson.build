project('simdnn', 'cpp', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['buildtype=release', 'warning_level=2', 'pkgconfig.relocatable=true'],
)

cpp = meson.get_compiler('cpp')
if cpp.version().version_compare(cpp.get_id() == 'gcc' ? '< 16' : '< 22')
  error('simdnn needs GCC 16 or Clang 22, but this is @0@ @1@. Set CXX to choose a compiler.'.format(
    cpp.get_id(), cpp.version()))
endif

# Not the cpp_std option, which in Meson 1.0 knows nothing after C++20.
add_project_arguments('-std=c++23', language: 'cpp')

# Multiply-adds are fused where the source says so and nowhere else, so that results do not depend
# on the compiler's choices.
add_project_arguments('-ffp-contract=off', language: 'cpp')

public_include = include_directories('include')
private_include = include_directories('src')
threads = dependency('threads')

# The standard headers take longer to compile than most sources do, so most targets compile theirs
# in groups. The core does not, so that a program links only the parts that it calls.
grouped = get_option('grouped') ? ['unity=on', 'unity_size=16'] : []
# GCC takes a source in a group for a header, where private types in classes would be a fault.
if get_option('grouped')
  add_project_arguments(cpp.get_supported_arguments('-Wno-subobject-linkage'), language: 'cpp')
endif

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
