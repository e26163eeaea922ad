file(GLOB sources CONFIGURE_DEPENDS dbcsr/*.c)
c_acc_add_library(c_acc_dbcsr dbcsr ${sources})
target_link_libraries(c_acc_dbcsr PRIVATE c_smm c_acc_common Threads::Threads)

add_subdirectory(fortran)
add_subdirectory(python)

# The bindings for whole products. They join the parallel regions of DBM and DBCSR.
if(NOT C_ACC_USE_OPENMP OR NOT OpenMP_C_FOUND)
  c_acc_report("whole products for DBM and DBCSR" OFF "needs OpenMP")
  return()
endif()

# Each of the two gets a hidden copy, with a state of its own.
file(GLOB sources CONFIGURE_DEPENDS relay/*.c)
add_library(c_acc_relay OBJECT ${sources} ../common/host/thread_limit.c)
target_link_libraries(c_acc_relay PUBLIC c_bsm c_acc_openmp Threads::Threads ${CMAKE_DL_LIBS} m)
if(NOT BUILD_SHARED_LIBS) # an archive is sealed as machine code
  set_target_properties(c_acc_relay PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
endif()

file(GLOB sources CONFIGURE_DEPENDS dbm/*.c)
c_acc_add_library(c_acc_dbm dbm ${sources})
target_link_libraries(c_acc_dbm PRIVATE c_acc_relay c_acc_common c_acc_common_mpi)

add_subdirectory(dbcsr_multiply)

if(BUILD_SHARED_LIBS AND C_ACC_BUILD_PROGRAMS)
  configure_file(cp2k/compare.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/c_acc-compare-cp2k @ONLY)
  install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/c_acc-compare-cp2k TYPE BIN)
endif()
