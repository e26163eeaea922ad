foreach(name replay table vectors)
  add_executable(bench_${name} ${name}.c)
  target_link_libraries(bench_${name} PRIVATE c_acc::acc)
endforeach()
target_link_libraries(bench_vectors PRIVATE c_acc::smm m)

# These compare with NVIDIA's libraries.
if(cuda IN_LIST C_ACC_BACKENDS AND TARGET CUDA::cusparse AND TARGET CUDA::cublas)
  foreach(name cg dense halo)
    add_executable(bench_${name} ${name}.c)
    set_property(TARGET bench_${name} APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  endforeach()
  target_link_libraries(bench_cg PRIVATE cg_solver CUDA::cusparse CUDA::cublas)
  target_link_libraries(bench_dense PRIVATE c_acc::smm CUDA::cublas m)
  target_link_libraries(bench_halo PRIVATE c_acc::acc CUDA::cudart m)
endif()

# Its loops are compiled as the host backend compiles kernels, so it runs only on such a processor.
include(CheckCCompilerFlag)
set(CMAKE_REQUIRED_QUIET ON)
check_c_compiler_flag(-march=native C_ACC_HAS_MARCH_NATIVE)
add_executable(bench_kernels kernels.c)
c_acc_embed(bench_kernels kernels.cl)
target_compile_options(bench_kernels PRIVATE
  -O3 -ffp-contract=fast $<$<BOOL:${C_ACC_HAS_MARCH_NATIVE}>:-march=native>)
target_link_libraries(bench_kernels PRIVATE c_acc::acc c_acc_openmp m)
