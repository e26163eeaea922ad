# The package itself is plain Python. pip installs it with the component that is defined here.
if(NOT BUILD_SHARED_LIBS)
  return()
endif()

add_library(c_acc_python MODULE callbacks.c)
target_include_directories(c_acc_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
set(libraries c_acc c_smm c_bsm)
if(TARGET c_bsm_mpi)
  list(APPEND libraries c_bsm_mpi)
endif()
add_dependencies(c_acc_python ${libraries})
# The interpreter that loads the module defines Python's functions.
target_link_options(c_acc_python PRIVATE LINKER:--unresolved-symbols=ignore-all)

if(SKBUILD)
  set(in_wheel DESTINATION c_acc/lib COMPONENT python)
  list(TRANSFORM C_ACC_BACKENDS PREPEND c_acc_backend_ OUTPUT_VARIABLE plugins)
  install(TARGETS c_acc_python ${plugins} ${in_wheel})
  # A wheel cannot hold links, so each library goes in once, by the name that the loader asks for.
  foreach(library IN LISTS libraries)
    install(PROGRAMS $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}> ${in_wheel})
  endforeach()
endif()
