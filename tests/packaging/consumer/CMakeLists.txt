cmake_minimum_required(VERSION 4.4)
# LANGUAGE is C or CXX, never both: a C project has no C++ linker to fall back on.
project(consumer ${LANGUAGE})

if(LANGUAGE STREQUAL "C")
  find_package(simdnn REQUIRED)
  add_executable(program gemm.c)
  target_compile_features(program PRIVATE c_std_23)
  target_link_libraries(program PRIVATE simdnn::simdnn)
else()
  find_package(simdnn 0.1 REQUIRED COMPONENTS io)
  add_executable(program train.cpp)
  target_link_libraries(program PRIVATE simdnn::io)
endif()
