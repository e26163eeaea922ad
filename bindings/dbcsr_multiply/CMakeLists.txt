# Only DBCSR's module is needed here. Its code comes from the program, which must not get a second
# copy of it. DBCSR's own CMake package would also demand its MPI, its BLAS and a C++ compiler.
find_path(DBCSR_MODULE_DIR dbcsr_api.mod HINTS ${DBCSR_ROOT} ENV DBCSR_ROOT PATH_SUFFIXES include)
if(NOT TARGET c_bsm_fortran OR NOT DBCSR_MODULE_DIR)
  c_acc_report("whole products for DBCSR" OFF
               "needs the Fortran modules, and libdbcsr-dev or DBCSR_ROOT")
  return()
endif()
enable_language(Fortran)

include(CheckSourceCompiles)
set(CMAKE_REQUIRED_QUIET ON)
set(CMAKE_REQUIRED_INCLUDES ${DBCSR_MODULE_DIR})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
string(MAKE_C_IDENTIFIER "C_ACC_READS_MODULE_IN_${DBCSR_MODULE_DIR}" reads_module)
check_source_compiles(Fortran "use dbcsr_api\nend" ${reads_module} SRC_EXT f90)
c_acc_report("whole products for DBCSR" "${${reads_module}}"
             "another Fortran compiler has made ${DBCSR_MODULE_DIR}/dbcsr_api.mod")
if(NOT ${reads_module})
  return()
endif()

c_acc_add_library(c_bsm_dbcsr bsm_dbcsr
  access.f90 c_bsm_dbcsr.f90 convert.c mirror.c multiply.c reading.c window.c writing.c)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set_target_properties(c_bsm_dbcsr PROPERTIES Fortran_MODULE_DIRECTORY ${modules})
target_include_directories(c_bsm_dbcsr PUBLIC $<BUILD_INTERFACE:${modules}>
  PRIVATE . ../fortran ${DBCSR_MODULE_DIR})
target_link_libraries(c_bsm_dbcsr PUBLIC c_bsm_fortran PRIVATE c_acc_relay c_acc_common c_acc_common_mpi)
install(DIRECTORY ${modules}/ TYPE INCLUDE FILES_MATCHING PATTERN *.mod)
if(BUILD_SHARED_LIBS)
  target_link_options(c_bsm_dbcsr PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

if(BUILD_SHARED_LIBS AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  add_library(c_acc_dbcsr_preload MODULE preload.c)
  target_link_libraries(c_acc_dbcsr_preload PRIVATE c_bsm_dbcsr Threads::Threads ${CMAKE_DL_LIBS})
  # It also lands in programs without DBCSR, such as mpiexec, where those names stay undefined.
  target_link_options(c_bsm_dbcsr PRIVATE LINKER:-z,lazy)
  install(TARGETS c_acc_dbcsr_preload LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
