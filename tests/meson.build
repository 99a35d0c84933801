# The tests take far longer to compile than to run.
test_options = grouped + (get_option('optimization') == '3' ? ['optimization=1'] : [])

# Each folder builds one executable. SIMDNN_SKIP_SUITES=slow,native leaves out the doctest suites
# that take long, or that cannot run under a sanitizer or an emulator.
subdir('support')
subdir('scripts')
subdir('ops')
subdir('runtime')
subdir('nn')
subdir('structure')
if is_variable('simdnn_exe')
  subdir('cli')
endif
if is_variable('simdnn_mpi_exe')
  subdir('mpi')
endif
if is_variable('simdnn_io_dep')
  subdir('io')
  subdir('fuzz')
endif
