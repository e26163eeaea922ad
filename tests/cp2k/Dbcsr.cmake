# The programs that link the DBCSR whose module the binding was built against.
enable_language(Fortran)
find_library(DBCSR_LIBRARY dbcsr HINTS ${DBCSR_MODULE_DIR}/.. PATH_SUFFIXES lib lib64)
find_package(LAPACK QUIET)
find_package(MPI QUIET COMPONENTS Fortran)
if(NOT DBCSR_LIBRARY OR NOT LAPACK_FOUND)
  c_acc_report("tests against DBCSR" OFF "install liblapack-dev and libopenmpi-dev")
  return()
endif()
c_acc_report("tests against DBCSR" ON "")

set(CMAKE_Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU) # not optimised: they only call the libraries
  add_compile_options("$<$<COMPILE_LANGUAGE:Fortran>:-O0;-fcheck=bounds>")
endif()

add_library(dbcsr_session OBJECT session.F90)
target_include_directories(dbcsr_session PUBLIC ${DBCSR_MODULE_DIR} ${CMAKE_Fortran_MODULE_DIRECTORY})
set(below_dbcsr LAPACK::LAPACK c_acc_openmp c_acc_dbcsr) # that DBCSR may be built on the adapter
if(MPI_Fortran_FOUND)
  target_compile_definitions(dbcsr_session PRIVATE HAVE_MPI)
  target_link_libraries(dbcsr_session PUBLIC MPI::MPI_Fortran)
  list(APPEND below_dbcsr MPI::MPI_Fortran)
endif()

add_library(dbcsr_checks OBJECT dbcsr_suite.f90 samples.f90)
target_link_libraries(dbcsr_checks PUBLIC dbcsr_session c_bsm_dbcsr)
add_executable(dbcsr_suite)
target_link_libraries(dbcsr_suite PRIVATE dbcsr_checks dbcsr_session c_bsm_dbcsr ${DBCSR_LIBRARY}
  ${below_dbcsr})

# Only a shared DBCSR can be preloaded over. Debian's is an archive, of which -Bsymbolic can make
# one. MPI knows MPI_IN_PLACE by the address of a common block, and must find that library's copy:
# the session goes in too, and the program hides the copy that DBCSR's module gives it.
add_library(shared_dbcsr SHARED)
if(DBCSR_LIBRARY MATCHES "[.]a$")
  target_link_libraries(shared_dbcsr PRIVATE dbcsr_session
    -Wl,-Bsymbolic,--whole-archive ${DBCSR_LIBRARY} -Wl,--no-whole-archive ${below_dbcsr})
else()
  target_link_libraries(shared_dbcsr PRIVATE dbcsr_session PUBLIC ${DBCSR_LIBRARY} c_acc_dbcsr)
endif()
add_executable(dbcsr_suite_shared)
target_link_libraries(dbcsr_suite_shared PRIVATE shared_dbcsr dbcsr_checks c_bsm_dbcsr)
target_link_options(dbcsr_suite_shared PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/common_blocks.map)

add_executable(time_dbcsr benchmark/dbcsr.f90)
set_target_properties(time_dbcsr PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(time_dbcsr PRIVATE binding_benchmark c_acc_common_files dbcsr_session
  c_bsm_dbcsr ${DBCSR_LIBRARY} ${below_dbcsr})

c_acc_add_script_test(dbcsr ${defaults} ${small_machine} MPIEXEC=${MPIEXEC_EXECUTABLE})
