# At exit, libxsmm unmaps the code that it has generated, while other threads may be running it.
# Sets `result` to a copy of the static library that leaves the code to the operating system: its
# destructors are removed, and its calls of atexit do nothing.
function(c_acc_libxsmm_without_teardown archive result)
  set(copy ${PROJECT_BINARY_DIR}/libxsmm/libxsmm.a)
  add_library(c_acc_ignore_atexit OBJECT ${PROJECT_SOURCE_DIR}/common/ignore_atexit.c)
  set_target_properties(c_acc_ignore_atexit PROPERTIES
    POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libxsmm)
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym atexit=ignore_atexit --remove-section=.fini_array*
            ${archive} ${copy}
    COMMAND ${CMAKE_AR} rs ${copy} $<TARGET_OBJECTS:c_acc_ignore_atexit>
    DEPENDS ${archive} c_acc_ignore_atexit $<TARGET_OBJECTS:c_acc_ignore_atexit>
    VERBATIM)
  add_custom_target(c_acc_libxsmm_copy DEPENDS ${copy})
  set(${result} ${copy} PARENT_SCOPE)
endfunction()
