# Fetches c_acc from REPOSITORY, and fails if that changes a variable or takes a name of its own.
cmake_minimum_required(VERSION 3.22)
project(parent C)
enable_testing()
include(FetchContent)

set(watched BUILD_SHARED_LIBS BUILD_TESTING CMAKE_BUILD_TYPE CMAKE_C_FLAGS CMAKE_C_STANDARD
    CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_PREFIX CMAKE_INSTALL_RPATH CMAKE_MODULE_PATH
    CMAKE_PROJECT_VERSION CMAKE_RUNTIME_OUTPUT_DIRECTORY CPACK_GENERATOR)
foreach(name IN LISTS watched)
  set(before_${name} "${${name}}")
endforeach()

FetchContent_Declare(c_acc GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(c_acc)

foreach(name IN LISTS watched)
  if(NOT "${${name}}" STREQUAL "${before_${name}}")
    message(SEND_ERROR "${name} has changed from '${before_${name}}' to '${${name}}'")
  endif()
endforeach()

function(check_names folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(FILTER targets EXCLUDE REGEX "^c_(acc|smm|bsm)")
  if(targets)
    message(SEND_ERROR "c_acc has taken the names ${targets}")
  endif()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    check_names(${below})
  endforeach()
endfunction()
check_names(${c_acc_SOURCE_DIR})

add_executable(client ../client/client.c)
target_link_libraries(client PRIVATE c_acc::smm)
add_executable(whole ../client/whole.c)
target_link_libraries(whole PRIVATE c_acc::bsm)
add_test(NAME client COMMAND client)
