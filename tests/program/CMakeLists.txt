set(reader_sources base/input.c base/program.c base/reader.c
  workloads/recording.c workloads/workload.c)
list(TRANSFORM reader_sources PREPEND ${PROJECT_SOURCE_DIR}/tune/)
add_executable(print_recording print_recording.c ${reader_sources})
target_compile_definitions(print_recording PRIVATE $<TARGET_PROPERTY:c_acc_program,COMPILE_DEFINITIONS>)
target_link_libraries(print_recording PRIVATE $<TARGET_PROPERTY:c_acc_program,LINK_LIBRARIES>)
# clang-tidy reports what is not there when it reads a file with va_list a second time.
set_target_properties(print_recording PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(cuda IN_LIST C_ACC_BACKENDS)
  find_file(C_ACC_CUDA_STUB stubs/libcuda.so HINTS ${CUDAToolkit_LIBRARY_DIR} PATH_SUFFIXES ../lib64)
endif()

c_acc_add_script_test(matrices)
c_acc_add_script_test(recordings)
if(BUILD_SHARED_LIBS) # these load the adapter and the plugins as files
  c_acc_add_script_test(bench)
  c_acc_add_script_test(info CUDA_STUB=${C_ACC_CUDA_STUB})
endif()

# The program and the example, with a product that SPOIL makes wrong.
add_library(spoil OBJECT spoil.c)
target_link_libraries(spoil PUBLIC c_bsm)
target_link_options(spoil INTERFACE LINKER:--wrap=c_bsm_multiply,--wrap=c_bsm_add)
foreach(program c_acc_program whole_product)
  add_executable(spoiled_${program} $<TARGET_OBJECTS:${program}>)
  set_target_properties(spoiled_${program} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(spoiled_${program} PRIVATE spoil $<TARGET_PROPERTY:${program},LINK_LIBRARIES>)
  add_dependencies(spoiled_${program} ${program})
endforeach()
c_acc_add_script_test(products)
