project('consumer', 'cpp', 'c', default_options: ['cpp_std=c++20'])

simdnn = dependency('simdnn', default_options: ['io=disabled', 'tools=disabled'])
executable('train', 'train.cpp', cpp_args: '-DWITHOUT_IO', dependencies: simdnn)
executable('gemm', 'gemm.c', dependencies: simdnn)
