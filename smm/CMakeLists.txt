# From a problem to a kernel's text. It needs no device, so the tests use it to compile for any.
file(GLOB planning_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} planning/*.c)
list(APPEND planning_sources base/kernel_source.c blocks/variant.c dense/tiling.c tuning/csv.c
  tuning/table_text.c vectors/source.c)
add_library(c_smm_planning OBJECT ${planning_sources})
target_link_libraries(c_smm_planning PUBLIC c_acc m)
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
c_acc_embed_set(c_smm_planning smm_kernel_files ${kernel_files})
c_acc_embed(c_smm_planning params/h100.csv)

# A reduction must round alike in its vectorised loops and in its others, while a dense product
# should fuse its multiplications and additions.
file(GLOB vector_loops CONFIGURE_DEPENDS vectors/host/*.c)
set_source_files_properties(${vector_loops} PROPERTIES
  COMPILE_OPTIONS "-Wno-unknown-pragmas;-ffp-contract=off;-fno-math-errno")
set_source_files_properties(dense/host/double.c dense/host/float.c PROPERTIES
  COMPILE_OPTIONS -ffp-contract=fast)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources ${planning_sources})
c_acc_add_library(c_smm smm ${sources})
target_link_libraries(c_smm PUBLIC c_acc PRIVATE c_acc_common c_acc_common_host c_acc_profile
  c_smm_planning c_acc_libxsmm c_acc_openmp Threads::Threads ${CMAKE_DL_LIBS} m)
