# Joins the chosen plugins to the core: as files beside it, or in a static build by linking them.
set(declarations "")
set(names "")
set(entries "")
foreach(name IN LISTS C_ACC_BACKENDS)
  set(plugin c_acc_backend_${name})
  if(BUILD_SHARED_LIBS)
    install(TARGETS ${plugin} DESTINATION ${CMAKE_INSTALL_LIBDIR})
    add_dependencies(c_acc ${plugin}) # whoever builds a program that links the core can run it
  else()
    install(TARGETS ${plugin} EXPORT c_acc)
    set_target_properties(${plugin} PROPERTIES EXPORT_NAME backend_${name})
    target_compile_definitions(${plugin} PRIVATE c_acc_backend_entry=${plugin}_entry)
    target_link_libraries(c_acc PRIVATE ${plugin})
    string(APPEND declarations "C_ACC_API plugin_entry ${plugin}_entry;\n")
    string(APPEND names "\"${name}\", ")
    string(APPEND entries "${plugin}_entry, ")
  endif()
endforeach()

file(CONFIGURE OUTPUT built_in.c CONTENT [[
#include "acc/runtime/discovery.h"
@declarations@
const char *const built_in_names[] = {@names@NULL};
plugin_entry *const built_in_entries[] = {@entries@NULL};
]] @ONLY)
target_sources(c_acc PRIVATE ${PROJECT_BINARY_DIR}/built_in.c)

# The core would still find what an earlier configuration has built.
foreach(name IN LISTS known_toolkits)
  if(NOT name IN_LIST C_ACC_BACKENDS)
    file(REMOVE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libc_acc_backend_${name}.so)
  endif()
endforeach()
