with_io = is_variable('simdnn_io_lib')

install_subdir('../include/simdnn',
  install_dir: get_option('includedir'),
  exclude_directories: with_io ? [] : ['io'],
)
install_data('../LICENSE', install_dir: get_option('datadir') / 'doc/simdnn')

# A C compiler links these only when told to.
uses_libcxx = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') != ''
cpp_runtime = [uses_libcxx ? '-lc++' : '-lstdc++', '-lm']

pkgconfig = import('pkgconfig')
pkgconfig.generate(simdnn_lib,
  description: 'SIMD kernels for dense layers, and a neural-network trainer (C++23)',
  libraries: cpp_runtime,
)
if with_io
  pkgconfig.generate(simdnn_io_lib, description: 'Data readers and model files for simdnn')
endif

# Not Meson's cmake module, which would make every build need CMake.
cmake_values = {
  'version': meson.project_version(),
  'libdir': get_option('prefix') / get_option('libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'cpp_runtime': ' '.join(cpp_runtime),
  'with_io': with_io.to_int(),
}
foreach file : ['simdnn-config.cmake', 'simdnn-config-version.cmake']
  configure_file(
    input: file + '.in',
    output: file,
    configuration: cmake_values,
    install_dir: get_option('libdir') / 'cmake/simdnn',
  )
endforeach
