set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(bsm_support STATIC cases.c plain.c sparse.c)
target_link_libraries(bsm_support PUBLIC test_support c_bsm)

add_executable(bsm_suite main.c property.c)
target_link_libraries(bsm_suite PRIVATE bsm_support)

foreach(backend IN LISTS C_ACC_BACKENDS ITEMS test)
  c_acc_add_test(bsm.${backend} COMMAND bsm_suite ${backend} -large)
endforeach()
foreach(architecture gfx90a sm_80 sm_90)
  c_acc_add_test(bsm.${architecture} ENVIRONMENT C_ACC_TEST_ARCHITECTURE=${architecture}
                 COMMAND bsm_suite test property:products_*)
endforeach()
