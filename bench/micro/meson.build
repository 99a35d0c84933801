google_benchmark = dependency('benchmark', required: get_option('benchmarks'), disabler: true)

if get_option('io').allowed()
  executable('simdnn-micro', 'kernels.cpp', 'epoch.cpp',
    dependencies: [simdnn_io_dep, google_benchmark],
  )
endif
