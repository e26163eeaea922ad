c_acc_add_plugin(host host/host.c host/machine.c)

function(c_acc_add_gpu_plugin name vendor)
  set(sources
    gpu/compiler.c gpu/entry.c gpu/event.c gpu/graph.c gpu/kernel.c gpu/memory.c gpu/status.c
    gpu/stream.c ${vendor}/device.c ${vendor}/launch.c ${vendor}/result.c ${vendor}/rtc.c)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  list(TRANSFORM sources PREPEND ${here}/)
  c_acc_add_plugin(${name} ${sources})
  target_include_directories(c_acc_backend_${name} PRIVATE ${here}/gpu ${here}/${vendor})
  c_acc_embed(c_acc_backend_${name} ${here}/gpu/prelude.h)
endfunction()

if(cuda IN_LIST C_ACC_BACKENDS)
  c_acc_add_gpu_plugin(cuda cuda)
  target_sources(c_acc_backend_cuda PRIVATE cuda/signature.c)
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
  c_acc_add_plugin(opencl
    opencl/address.c opencl/device.c opencl/entry.c opencl/event.c opencl/kernel.c opencl/memory.c
    opencl/program.c opencl/signature.c opencl/status.c opencl/stream.c)
  target_link_libraries(c_acc_backend_opencl PRIVATE OpenCL::OpenCL)
  c_acc_embed(c_acc_backend_opencl opencl/prelude.h)
endif()
