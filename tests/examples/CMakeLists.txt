if(NOT C_ACC_BUILD_PROGRAMS)
  return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(test_block_sparse block_sparse.c)
target_link_libraries(test_block_sparse PRIVATE block_sparse_product test_support)

foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
  c_acc_add_test(block_sparse.${backend} COMMAND test_block_sparse ${backend})
endforeach()

c_acc_add_script_test(outside ${small_machine} MPIEXEC=${MPIEXEC_EXECUTABLE}
  FC=${CMAKE_Fortran_COMPILER})
c_acc_add_script_test(whole_product)
