add_library(test_child STATIC child.c)
target_include_directories(test_child PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(test_child SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_child PUBLIC ${CMOCKA_LIBRARY} Threads::Threads)
add_library(test_scene STATIC scene.c)
target_link_libraries(test_scene PUBLIC test_child test_support)
add_library(test_heap OBJECT heap.c)

foreach(name adapter cache devices each_failure exits limits process settings stand_ins steady)
  add_executable(faults_${name} ${name}.c)
  target_link_libraries(faults_${name} PRIVATE test_scene)
endforeach()
set_target_properties(faults_devices PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(faults_adapter PRIVATE c_acc_dbcsr)
target_link_libraries(faults_each_failure PRIVATE test_heap)
target_link_libraries(faults_steady PRIVATE test_heap)

foreach(name adapter cache devices limits settings stand_ins)
  c_acc_add_test(faults.${name} COMMAND faults_${name})
endforeach()
foreach(half 1 2)
  c_acc_add_test(faults.each_failure.${half} COMMAND faults_each_failure ${half})
  set_tests_properties(faults.each_failure.${half} PROPERTIES COST 1)
endforeach()
foreach(name process steady)
  foreach(backend IN LISTS C_ACC_BACKENDS)
    c_acc_add_test(faults.${name}.${backend} COMMAND faults_${name} ${backend})
  endforeach()
  c_acc_add_test(faults.${name}.gfx90a ENVIRONMENT C_ACC_TEST_ARCHITECTURE=gfx90a
                 COMMAND faults_${name} test)
endforeach()

c_acc_add_test(faults.exits.host COMMAND faults_exits host 8 threads_multiply)
if(cuda IN_LIST C_ACC_BACKENDS)
  set(backends ${PROJECT_SOURCE_DIR}/backends)
  set(sources gpu/compiler.c cuda/rtc.c cuda/signature.c)
  list(TRANSFORM sources PREPEND ${backends}/)
  c_acc_add_host_plugin(nvrtc ${backends}/gpu/prelude.h)
  target_sources(c_acc_backend_nvrtc PRIVATE nvrtc_plugin.c ${sources})
  set_source_files_properties(${backends}/host/host.c PROPERTIES
    COMPILE_DEFINITIONS c_acc_backend_entry=host_backend_entry)
  target_include_directories(c_acc_backend_nvrtc PRIVATE ${backends}/gpu ${backends}/cuda)
  target_link_libraries(c_acc_backend_nvrtc PRIVATE CUDA::nvrtc ${CMAKE_DL_LIBS})
  c_acc_add_test(faults.exits.nvrtc COMMAND faults_exits nvrtc 2)
  c_acc_add_test(faults.exits.cuda COMMAND faults_exits cuda 2)
endif()
if(hip IN_LIST C_ACC_BACKENDS)
  c_acc_add_test(faults.exits.hip COMMAND faults_exits hip 2)
endif()

if(opencl IN_LIST C_ACC_BACKENDS)
  # PoCL registers its exit handlers a second or two into its first compilation.
  c_acc_add_test(faults.exits.opencl COMMAND faults_exits opencl 4 threads_compile 6)

  add_library(late_writes MODULE late_writes.c)
  target_include_directories(late_writes SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(late_writes PRIVATE ${CMAKE_DL_LIBS})
  add_executable(faults_fresh_memory fresh_memory.c)
  target_link_libraries(faults_fresh_memory PRIVATE test_support)
  # AddressSanitizer refuses a preloaded library unless it is told not to check.
  c_acc_add_test(faults.fresh_memory COMMAND sh -c
    "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$0 exec \"$1\" opencl"
    $<TARGET_FILE:late_writes> $<TARGET_FILE:faults_fresh_memory>)
endif()

add_executable(faults_matrices matrices.c)
target_link_libraries(faults_matrices PRIVATE bsm_support test_heap test_scene)
c_acc_add_test(faults.matrices.host COMMAND faults_matrices on_the_host*)
c_acc_add_test(faults.matrices.gfx90a COMMAND faults_matrices on_a_gpu)
set_tests_properties(faults.matrices.gfx90a PROPERTIES COST 1)

add_executable(faults_product_devices product_devices.c)
target_link_libraries(faults_product_devices PRIVATE bsm_support test_scene)
c_acc_add_test(faults.product_devices COMMAND faults_product_devices)

# Not a test, since it measures: see docs/install.md.
add_executable(soak soak.c ../guest/ring.c)
target_link_libraries(soak PRIVATE bsm_support)
