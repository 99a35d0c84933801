project('consumer', 'cpp', 'c')
add_project_arguments('-std=c++23', language: 'cpp')
add_project_arguments('-std=c23', language: 'c')

simdnn = dependency('simdnn', default_options: ['io=disabled', 'tools=disabled'])
executable('train', 'train.cpp', cpp_args: '-DWITHOUT_IO', dependencies: simdnn)
executable('gemm', 'gemm.c', dependencies: simdnn)
