# The dense products and the vectors. OpenCL is left to tests/dense, since it compiles slowly and the
# forms of the calls are the same on every backend.
function(add_dense_suite name library)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(procedures "")
  set(attribute "")
  set(ranks 1)
  c_acc_instantiate(${folder}/each_type.F90.in "${value_types}")
  configure_file(${folder}/types.F90.in ${name}_types.F90 @ONLY)
  list(REMOVE_ITEM C_ACC_BACKENDS opencl)
  add_suite(${name} ${library} ${name}_types.F90 ${folder}/forms.F90 ${folder}/suite.f90)
endfunction()

add_dense_suite(fortran_dense c_acc_fortran)
if(TARGET c_acc_fortran_ranks)
  target_compile_definitions(fortran_dense PRIVATE ASSUMED_RANK)
  add_dense_suite(fortran_dense_ranks c_acc_fortran_ranks)
endif()
