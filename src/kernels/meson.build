xsimd = dependency('xsimd', version: '>= 8.1', include_type: 'system')

if host_machine.cpu_family() == 'x86_64'
  kernel_targets = {
    'sse2': [],
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512cd', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mfma'],
  }
elif host_machine.cpu_family() == 'aarch64'
  kernel_targets = {'neon': []}
else
  error('simdnn needs an x86-64 or 64-bit Arm CPU')
endif

# The kernels are unrolled by hand, so all that -O3 would add is size. A few plain loops do count on
# being vectorised.
kernel_args = core_args + cpp.get_supported_arguments('-fvect-cost-model=dynamic')
kernel_options = meson.is_subproject() or get_option('optimization') == '3' ? ['optimization=2'] : []

kernel_libraries = []
foreach target, flags : kernel_targets
  kernel_libraries += static_library('simdnn-kernels-' + target, 'tables.cpp',
    cpp_args: flags + kernel_args + [
      '-DSIMDNN_TARGET=' + target,
      '-DSIMDNN_TARGET_HEADER="kernels/isa/@0@.hpp"'.format(target),
      '-DSIMDNN_TARGET_TABLES=@0@_tables'.format(target),
      # xsimd's inline functions must not be shared between instruction sets either.
      '-Dxsimd=xsimd_' + target,
    ],
    include_directories: [public_include, private_include],
    dependencies: xsimd,
    override_options: kernel_options,
    gnu_symbol_visibility: 'hidden',
  )
endforeach
