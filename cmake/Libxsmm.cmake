# Sets `result` to a copy of the static libxsmm that leaves the process alone. Its destructors are
# removed, and some of its calls go to common/libxsmm_stand_ins.c, which gives the reason for each.
function(c_acc_copy_libxsmm archive result)
  set(copy ${PROJECT_BINARY_DIR}/libxsmm/libxsmm.a)
  add_library(c_acc_stand_ins OBJECT ${PROJECT_SOURCE_DIR}/common/libxsmm_stand_ins.c)
  set_target_properties(c_acc_stand_ins PROPERTIES
    POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  set(renamings atexit mprotect open putenv signal)
  list(TRANSFORM renamings REPLACE .+ "--redefine-sym=\\0=stand_in_\\0")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libxsmm)
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_OBJCOPY} ${renamings} --remove-section=.fini_array* ${archive} ${copy}
    COMMAND ${CMAKE_AR} rs ${copy} $<TARGET_OBJECTS:c_acc_stand_ins>
    DEPENDS ${archive} c_acc_stand_ins $<TARGET_OBJECTS:c_acc_stand_ins>
    VERBATIM)
  add_custom_target(c_acc_libxsmm_copy DEPENDS ${copy})
  set(${result} ${copy} PARENT_SCOPE)
endfunction()
