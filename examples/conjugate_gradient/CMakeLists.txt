# A copy of examples/ builds this folder by itself, against an installed c_acc.
cmake_minimum_required(VERSION 3.22)
project(conjugate_gradient LANGUAGES C)

if(NOT TARGET c_acc::acc)
  find_package(c_acc REQUIRED COMPONENTS acc)
endif()
include(../Embed.cmake)

add_library(cg_solver STATIC problem.c solver.c)
embed_for_c(cg_solver cg_text cg.cl)
target_link_libraries(cg_solver PUBLIC c_acc::acc m)

add_executable(cg_c cg.c)
target_link_libraries(cg_c PRIVATE cg_solver)

# The same kernels from Fortran.
if(TARGET c_acc::fortran AND (PROJECT_IS_TOP_LEVEL OR C_ACC_FORTRAN_C_DESCRIPTORS))
  enable_language(Fortran)
  add_executable(cg_fortran solver.f90 cg.f90)
  embed_for_fortran(cg_fortran cg_lines cg.cl)
  target_link_libraries(cg_fortran PRIVATE c_acc::fortran)
endif()
