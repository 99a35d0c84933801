subdir('cli')
subdir('mpi')
