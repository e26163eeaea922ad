set(file_sources replace.c xz.c)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources ${file_sources} libxsmm_stand_ins.c mpi_library.c)

# Each library that links this gets a hidden copy of its own, so no two can share state through it.
add_library(c_acc_common OBJECT ${sources})
target_include_directories(c_acc_common PRIVATE ${PROJECT_SOURCE_DIR}/include)

# For the libraries that compute on the host. Each one counts its own running jobs.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS host/*.c)
add_library(c_acc_common_host OBJECT ${host_sources})
target_include_directories(c_acc_common_host PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(c_acc_common_host PUBLIC c_acc_libxsmm c_acc_openmp)

# For what reads and writes the user's files.
add_library(c_acc_common_files OBJECT ${file_sources})
find_package(LibLZMA QUIET)
if(LibLZMA_FOUND) # by its file, which the clients of a static build must link too
  target_compile_definitions(c_acc_common_files PRIVATE HAVE_LZMA)
  target_include_directories(c_acc_common_files SYSTEM PRIVATE ${LIBLZMA_INCLUDE_DIRS})
  target_link_libraries(c_acc_common_files PUBLIC ${LIBLZMA_LIBRARIES})
endif()
c_acc_report("files in .xz" "${LibLZMA_FOUND}" "install liblzma-dev")

add_library(c_acc_common_mpi OBJECT mpi_library.c)
target_include_directories(c_acc_common_mpi PRIVATE ${PROJECT_SOURCE_DIR}/include)

if(NOT BUILD_SHARED_LIBS) # an archive is sealed as machine code
  set_target_properties(c_acc_common c_acc_common_host c_acc_common_files c_acc_common_mpi
    PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
endif()

# What a library links to use profile.h.
add_library(c_acc_profile INTERFACE)
find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(NVTX_INCLUDE_DIR)
  target_compile_definitions(c_acc_profile INTERFACE HAVE_NVTX)
  target_include_directories(c_acc_profile SYSTEM INTERFACE ${NVTX_INCLUDE_DIR})
  target_link_libraries(c_acc_profile INTERFACE ${CMAKE_DL_LIBS})
endif()
c_acc_report("NVTX ranges" "${NVTX_INCLUDE_DIR}" "nvtx3/nvToolsExt.h comes with the CUDA toolkit")
