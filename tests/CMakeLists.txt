find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  c_acc_report(tests OFF "install libcmocka-dev")
  return()
endif()
c_acc_report(tests ON "")

# Apart from the product, so that the tests' plugins are found only by those who ask.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# c_acc_add_test(NAME [ENVIRONMENT VARIABLE=VALUE...] COMMAND ...)
function(c_acc_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "ENVIRONMENT;COMMAND")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set(here ${PROJECT_BINARY_DIR}/tests)
  # Tests share the cores, so OpenMP must not spin. PoCL need not compile anew for each grid.
  set(environment C_ACC_PLUGIN_PATH=${here} C_ACC_BACKEND= C_ACC_DEVICE= C_ACC_VERBOSE=
      C_SMM_DETERMINISTIC= C_SMM_PARAMS= C_SMM_TRACE= C_SMM_VERIFY= XDG_DATA_HOME=${here}/data
      C_ACC_CACHE_DIR=${here}/cache POCL_CACHE_DIR=${here}/pocl-cache
      OMP_WAIT_POLICY=passive POCL_WORK_GROUP_SPECIALIZATION=0 POCL_WORK_GROUP_METHOD=loops
      ${test_ENVIRONMENT})
  # cmocka passes a group even if a pattern has chosen none of its tests.
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 test"
    SKIP_RETURN_CODE 77 TIMEOUT 400 ENVIRONMENT "${environment}")
endfunction()

# Open MPI 4 and 5 must be told to run as root, and with more ranks than cores. They start faster if
# they look for no network.
set(small_machine OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader)

find_program(BATS_PROGRAM bats)
c_acc_report("tests of the program and of installing" "${BATS_PROGRAM}" "install bats")

# c_acc_add_script_test(NAME [VARIABLE=VALUE...]) runs NAME.bats, as the test FOLDER.NAME.
function(c_acc_add_script_test name)
  cmake_path(SET script NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/${name}.bats)
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)[.]bats" "\\1.\\2" name ${script})
  list(JOIN C_ACC_BACKENDS " " backends)
  if(BATS_PROGRAM)
    c_acc_add_test(${name} COMMAND ${BATS_PROGRAM} ${script} ENVIRONMENT
      SOURCE_DIR=${PROJECT_SOURCE_DIR} BUILD_DIR=${PROJECT_BINARY_DIR} "BACKENDS=${backends}" ${ARGN})
  endif()
endfunction()

c_acc_add_plugin(test plugin/kernels.c plugin/queue.c plugin/test_plugin.c)
c_acc_embed(c_acc_backend_test plugin/emulation.hpp)

add_library(test_support STATIC groups.c sample.c support.c)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC c_smm ${CMOCKA_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)
add_dependencies(test_support c_acc_backend_test)
list(JOIN C_ACC_BACKENDS "," built_backends)
set_source_files_properties(support.c PROPERTIES COMPILE_DEFINITIONS BUILT_BACKENDS="${built_backends}")

add_executable(probe_backend probe_backend.c)
target_link_libraries(probe_backend PRIVATE test_support)

file(GLOB groups CONFIGURE_DEPENDS conformance/*.c)
add_executable(conformance ${groups})
c_acc_embed(conformance conformance/portable.cl conformance/primitives.cl conformance/signatures.cl)
target_link_libraries(conformance PRIVATE test_support c_acc_dbcsr c_acc_openmp c_acc_libxsmm)

foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
  # PoCL then offers two devices.
  c_acc_add_test(conformance.${backend} ENVIRONMENT "POCL_DEVICES=pthread pthread"
                 COMMAND conformance ${backend} -large)
  set_tests_properties(conformance.${backend} PROPERTIES COST 1) # so that the long ones start first
endforeach()
foreach(backend IN LISTS C_ACC_BACKENDS)
  c_acc_add_test(large.${backend} COMMAND conformance ${backend} large)
  set_tests_properties(large.${backend} PROPERTIES RESOURCE_LOCK gibibytes_of_memory)
endforeach()
c_acc_add_test(large.sm_90 ENVIRONMENT C_ACC_TEST_ARCHITECTURE=sm_90 C_ACC_TEST_DEVICE_MIB=20000
               COMMAND conformance test large:*element*)

# AMD's matrix cores and NVIDIA's tensor cores, emulated.
foreach(architecture gfx90a sm_80 sm_90)
  c_acc_add_test(conformance.${architecture} ENVIRONMENT C_ACC_TEST_ARCHITECTURE=${architecture}
                 COMMAND conformance test families primitives)
endforeach()

add_executable(kernel_text kernels/kernel_text.c)
c_acc_embed_set(kernel_text sample_files kernels/sample/outer.h)
target_link_libraries(kernel_text PRIVATE test_support c_acc_common)
c_acc_add_test(kernels.text COMMAND kernel_text)

if(opencl IN_LIST C_ACC_BACKENDS)
  # As on a machine with more cores, where PoCL runs several launches at once.
  c_acc_add_test(conformance.many_cores ENVIRONMENT POCL_MAX_PTHREAD_COUNT=8
                 COMMAND conformance opencl kernels:streams_share_*)
  c_acc_add_test(conformance.g2g ENVIRONMENT DBCSR_USE_ACC_G2G=1
                 COMMAND conformance opencl dbcsr:devices_*)
  set_tests_properties(conformance.g2g PROPERTIES
    PASS_REGULAR_EXPRESSION "DBCSR_USE_ACC_G2G cannot work on backend opencl")
  add_executable(opencl_calls kernels/opencl_calls.c)
  target_link_libraries(opencl_calls PRIVATE test_support ${CMAKE_DL_LIBS})
  set_target_properties(opencl_calls PROPERTIES ENABLE_EXPORTS ON)
  c_acc_add_test(kernels.opencl_calls COMMAND opencl_calls)
  add_executable(faulty_kernel kernels/faulty_kernel.c)
  target_link_libraries(faulty_kernel PRIVATE test_support)
  c_acc_add_script_test(kernels/oclgrind)
endif()

if(C_ACC_BUILD_PROGRAMS)
  add_subdirectory(program)
endif()
if(C_ACC_BUILD_PROGRAMS AND BUILD_SHARED_LIBS)
  c_acc_add_script_test(structure/folders)
  c_acc_add_script_test(structure/layers)
  c_acc_add_script_test(structure/names)
  c_acc_add_script_test(docs/manual FORTRAN=${CMAKE_Fortran_COMPILER})
  add_subdirectory(install)
endif()
add_subdirectory(bsm)
add_subdirectory(cp2k)
add_subdirectory(dense)
add_subdirectory(examples)
c_acc_add_script_test(fuzz/readers)
add_subdirectory(faults)
add_subdirectory(fortran)
if(BUILD_SHARED_LIBS)
  add_subdirectory(guest)
endif()
add_subdirectory(mapping)
if(TARGET c_acc_python)
  add_subdirectory(python)
endif()
if(TARGET c_bsm_mpi AND MPIEXEC_EXECUTABLE)
  add_subdirectory(mpi)
endif()
add_subdirectory(portable)
add_subdirectory(stacks)
add_subdirectory(tuning)

# A vendor's compiler, without the rest of its plugin.
function(add_compiler vendor library)
  set(sources gpu/compiler.c ${vendor}/rtc.c ${ARGN})
  set(backends ${PROJECT_SOURCE_DIR}/backends)
  list(TRANSFORM sources PREPEND ${backends}/)
  add_library(${vendor}_compiler STATIC ${sources})
  c_acc_embed(${vendor}_compiler ${backends}/gpu/prelude.h
    ${PROJECT_SOURCE_DIR}/acc/kernel/c_acc_primitives.h conformance/primitives.cl)
  target_include_directories(${vendor}_compiler PUBLIC ${backends}/gpu ${backends}/${vendor})
  target_link_libraries(${vendor}_compiler PUBLIC c_smm_planning c_acc_common test_support ${library})
  add_executable(compile_for_${vendor} kernels/compile.c kernels/compile_all.c
    kernels/compile_matrices.c)
  target_link_libraries(compile_for_${vendor} PRIVATE ${vendor}_compiler c_bsm_planning)
endfunction()

if(cuda IN_LIST C_ACC_BACKENDS)
  add_compiler(cuda CUDA::nvrtc cuda/signature.c)
  c_acc_add_test(compile.cuda COMMAND compile_for_cuda sm_90 sm_80 sm_75)
  add_executable(signatures kernels/signatures.c)
  target_link_libraries(signatures PRIVATE cuda_compiler)
  c_acc_add_test(signatures.cuda COMMAND signatures)
endif()
if(hip IN_LIST C_ACC_BACKENDS)
  add_compiler(hip c_acc_hip hip/architectures.c)
  c_acc_add_test(compile.hip COMMAND compile_for_hip gfx90a:sramecc+:xnack-)
endif()

# The HIP plugin on HIP's NVIDIA platform, so that its code can be tested without an AMD GPU.
if(cuda IN_LIST C_ACC_BACKENDS AND hip IN_LIST C_ACC_BACKENDS AND
   EXISTS ${HIP_INCLUDE_DIR}/hip/nvidia_detail AND TARGET CUDA::cudart)
  c_acc_add_gpu_plugin(hip_on_nvidia hip)
  target_compile_definitions(c_acc_backend_hip_on_nvidia PRIVATE __HIP_PLATFORM_NVIDIA__)
  target_compile_options(c_acc_backend_hip_on_nvidia PRIVATE
    -include ${CMAKE_CURRENT_SOURCE_DIR}/kernels/hip_on_cuda_13.h)
  target_include_directories(c_acc_backend_hip_on_nvidia SYSTEM PRIVATE ${HIP_INCLUDE_DIR})
  target_link_libraries(c_acc_backend_hip_on_nvidia PRIVATE CUDA::cudart CUDA::nvrtc CUDA::cuda_driver)
  set_target_properties(c_acc_backend_hip_on_nvidia PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  c_acc_add_test(conformance.hip_on_nvidia COMMAND conformance hip_on_nvidia)
endif()
