# The tests keep the job on this machine with Open MPI's settings, which other launchers lack.
mpirun = find_program('mpirun.openmpi', required: false)
if mpirun.found()
  test('mpi', python,
    args: ['-B', files('test_mpi.py')],
    env: {
      'MPIRUN': mpirun.full_path(),
      'PYTHONPATH': meson.project_source_root() / 'tests/cli',
      'SIMDNN': simdnn_exe.full_path(),
      'SIMDNN_MPI': simdnn_mpi_exe.full_path(),
    },
    depends: [simdnn_exe, simdnn_mpi_exe],
    timeout: 300,
  )
endif
