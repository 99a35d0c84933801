core_sources = files(
  'runtime/memory.cpp',
)
kernel_libraries = []
subdir('nn')

simdnn_lib = static_library('simdnn', core_sources, nn_sources,
  cpp_args: '-DSIMDNN_VERSION="@0@"'.format(meson.project_version()),
  include_directories: [public_include, private_include],
  link_whole: kernel_libraries,
  dependencies: threads,
  install: true,
)
simdnn_dep = declare_dependency(
  link_with: simdnn_lib,
  include_directories: public_include,
  dependencies: threads,
)
meson.override_dependency('simdnn', simdnn_dep)
