file(GLOB_RECURSE sources CONFIGURE_DEPENDS host/*.c)
c_acc_add_plugin(host ${sources} ../common/host/threads.c ../common/host/thread_limit.c)
c_acc_embed(c_acc_backend_host host/language/compiled.h host/language/loops.h
  host/language/mathematics.h host/language/prelude.h)
target_link_libraries(c_acc_backend_host PRIVATE c_acc_openmp ${CMAKE_DL_LIBS})

function(c_acc_add_gpu_plugin name vendor)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB sources CONFIGURE_DEPENDS ${here}/gpu/*.c ${here}/${vendor}/*.c)
  c_acc_add_plugin(${name} ${sources})
  target_include_directories(c_acc_backend_${name} PRIVATE ${here}/gpu ${here}/${vendor})
  c_acc_embed(c_acc_backend_${name} ${here}/gpu/prelude.h)
endfunction()

if(cuda IN_LIST C_ACC_BACKENDS)
  c_acc_add_gpu_plugin(cuda cuda)
  target_link_libraries(c_acc_backend_cuda PRIVATE CUDA::cuda_driver CUDA::nvrtc ${CMAKE_DL_LIBS})
  # NVRTC is found where it was built against, but the driver never is: there, it may be the stub.
  set_target_properties(c_acc_backend_cuda PROPERTIES INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

if(hip IN_LIST C_ACC_BACKENDS)
  c_acc_add_gpu_plugin(hip hip)
  target_link_libraries(c_acc_backend_hip PRIVATE c_acc_hip)
  set_target_properties(c_acc_backend_hip PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

if(opencl IN_LIST C_ACC_BACKENDS)
  file(GLOB sources CONFIGURE_DEPENDS opencl/*.c)
  c_acc_add_plugin(opencl ${sources})
  target_link_libraries(c_acc_backend_opencl PRIVATE OpenCL::OpenCL)
  c_acc_embed(c_acc_backend_opencl opencl/prelude.h)
endif()
