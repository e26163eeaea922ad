# From a product to its kernels' text. It needs no device, so the tests use it to compile for any.
set(planning_sources device/kernel_list.c product/tiling.c)
add_library(c_bsm_planning OBJECT ${planning_sources})
target_link_libraries(c_bsm_planning PUBLIC c_smm)
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
c_acc_embed_set(c_bsm_planning bsm_kernel_files ${kernel_files})

# The algebra's kernels are compiled for the host too, where their pragmas mean nothing.
set(host_kernels algebra/host/complex_double.c algebra/host/complex_float.c algebra/host/double.c
  algebra/host/float.c)
set_source_files_properties(${host_kernels} PROPERTIES
  COMPILE_OPTIONS "-Wno-unknown-pragmas;-isystem;${PROJECT_SOURCE_DIR}/acc/kernel")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_C_COMPILER_ID STREQUAL GNU AND
   CMAKE_C_COMPILER_VERSION VERSION_LESS 13) # it crashes on a sum of floats in double
  set_property(SOURCE algebra/host/complex_float.c algebra/host/float.c APPEND PROPERTY
    COMPILE_OPTIONS -fno-tree-loop-vectorize)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources ${planning_sources})
list(FILTER sources EXCLUDE REGEX ^mpi/)
c_acc_add_library(c_bsm bsm ${sources})
target_link_libraries(c_bsm PUBLIC c_smm PRIVATE c_acc_common c_acc_common_host c_acc_profile
  c_acc_common_files c_bsm_planning c_acc_libxsmm c_acc_openmp Threads::Threads ${CMAKE_DL_LIBS} m)

if(C_ACC_USE_MPI AND MPI_C_FOUND)
  add_subdirectory(mpi)
endif()
