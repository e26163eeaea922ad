file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(c_acc_program ${sources} ../smm/base/settings.c)
set_target_properties(c_acc_program PROPERTIES OUTPUT_NAME c_acc ENABLE_EXPORTS ON)
target_link_libraries(c_acc_program PRIVATE
  c_bsm c_smm c_smm_planning c_acc_common c_acc_common_files c_acc_common_host c_acc_common_mpi
  Threads::Threads ${CMAKE_DL_LIBS} m)
c_acc_seal(c_acc_program)
install(TARGETS c_acc_program)

# One file, so that an installation needs no place on Python's path and can be moved.
set(tuner ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/c_acc-tune)
file(GLOB tuner_modules CONFIGURE_DEPENDS c_acc_tune/*.py)
add_custom_command(OUTPUT ${tuner}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${tuner} -DMAIN=${CMAKE_CURRENT_SOURCE_DIR}/tune.py
          -DPACKAGE=${CMAKE_CURRENT_SOURCE_DIR}/c_acc_tune -DSTAGING=${CMAKE_CURRENT_BINARY_DIR}
          -P ${PROJECT_SOURCE_DIR}/cmake/Zipapp.cmake
  DEPENDS tune.py ${tuner_modules} ${PROJECT_SOURCE_DIR}/cmake/Zipapp.cmake
  VERBATIM)
add_custom_target(c_acc_tuner ALL DEPENDS ${tuner})
install(PROGRAMS ${tuner} TYPE BIN)
