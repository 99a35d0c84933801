worker_lib = static_library('worker', 'worker.cpp',
  include_directories: public_include,
  dependencies: dependency('nlohmann_json', required: get_option('benchmarks'), disabler: true),
)
workers = {
  'simdnn-kernels': {'source': 'simdnn_kernels.cpp'},
  'simdnn-network': {'source': 'simdnn_network.cpp'},
}

peers = get_option('bench_peers')
if peers != ''
  # Not dependency('openmp'), which in Meson 1.0 does not know GCC 16's version of it.
  openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
  # The folder holds a C++ runtime as new as its libraries need; they find it when they run.
  conda = declare_dependency(
    compile_args: ['-isystem', peers / 'include'],
    link_args: ['-Wl,-rpath,' + peers / 'lib', '-Wl,--allow-shlib-undefined'],
  )
  foreach name, library : {'openblas': 'libopenblas.so', 'onednn': 'libdnnl.so'}
    linked = declare_dependency(link_args: peers / 'lib' / library)
    workers += {name: {'source': name + '.cpp', 'dependencies': [conda, linked]}}
  endforeach
  workers += {
    'libxsmm': {
      'source': 'libxsmm.cpp',
      'dependencies': [dependency('libxsmm'), dependency('libxsmmnoblas'), openmp],
    },
  }
  # Eigen is compiled into its user's program, so it gets the flags that such a user would choose.
  eigen = dependency('eigen3', include_type: 'system')
  eigen_flags = ['-march=native', '-ffp-contract=fast', '-DNDEBUG']
  foreach suffix, isa : {'': [], '-avx2': ['-mno-avx512f']}
    foreach job : ['gemm', 'inference']
      workers += {
        'eigen-' + job + suffix: {
          'source': 'eigen_' + job + '.cpp',
          'dependencies': [eigen, openmp],
          'flags': eigen_flags + isa,
        },
      }
    endforeach
  endforeach
endif

foreach name, worker : workers
  executable(name, worker['source'],
    cpp_args: worker.get('flags', []),
    link_with: worker_lib,
    dependencies: [simdnn_dep, worker.get('dependencies', [])],
  )
endforeach
