core_sources = files(
  'ops/blocking.cpp',
  'ops/c_api.cpp',
  'ops/gemm.cpp',
  'ops/layer.cpp',
  'ops/loss.cpp',
  'ops/plan.cpp',
  'ops/product.cpp',
  'ops/sparse_gemm.cpp',
  'ops/update.cpp',
  'runtime/cgroup.cpp',
  'runtime/context.cpp',
  'runtime/cpu.cpp',
  'runtime/memory.cpp',
  'runtime/scratch.cpp',
  'runtime/thread_pool.cpp',
)

# Arguments are written field by field and read at once. Loading two fields as one vector would
# stall until both stores retire, which costs as much as a tiny product.
core_args = ['-fno-tree-slp-vectorize', '-fno-semantic-interposition']

# A subproject inherits its parent's build type, which by Meson's default is not optimised.
core_options = meson.is_subproject() ? ['optimization=3'] : []

subdir('kernels')
subdir('nn')

simdnn_lib = static_library('simdnn', core_sources, nn_sources,
  cpp_args: core_args + ['-DSIMDNN_VERSION="@0@"'.format(meson.project_version())],
  include_directories: [public_include, private_include],
  override_options: core_options,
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
