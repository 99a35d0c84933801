test('ops', executable('test-ops',
  'accuracy_test.cpp',
  'c_api_test.cpp',
  'gemm_edge_test.cpp',
  'gemm_problem.cpp',
  'gemm_property_test.cpp',
  'guarded.cpp',
  'layer_test.cpp',
  'loss_test.cpp',
  'update_test.cpp',
  dependencies: test_support_dep,
  override_options: test_options,
), timeout: 600)

# Netlib's programs, from Debian's libblas-test. They cannot load sanitized or foreign code.
if not meson.is_cross_build() and get_option('b_sanitize') == 'none'
  netlib_folder = '/usr/lib' / host_machine.cpu() + '-linux-gnu' / 'blas'
  if import('fs').exists(netlib_folder / 'xscblat3')
    netlib_shim = shared_module('netlib-shim', 'netlib_shim.cpp', dependencies: simdnn_dep)
    foreach type : ['s', 'd']
      test(f'netlib-@type@gemm', find_program('netlib.sh'),
        args: [netlib_shim, netlib_folder / f'x@type@cblat3', netlib_folder / f'@type@in3'],
        timeout: 120,
      )
    endforeach
  endif
endif
