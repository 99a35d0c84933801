mpi = dependency('mpi', language: 'c', include_type: 'system',
  required: get_option('mpi').disable_auto_if(meson.is_subproject()),
)
if mpi.found()
  simdnn_mpi_exe = executable('simdnn-mpi', 'command_line.cpp', 'main.cpp', 'shares.cpp', 'world.cpp',
    cpp_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
    dependencies: [cli_dep, mpi],
    override_options: grouped + ['optimization=1'],
    install: true,
  )
endif
