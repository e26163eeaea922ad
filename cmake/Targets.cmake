# How every target of this project is built. These settings reach no parent project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR}) # a header of another folder is named by its whole path
# Before 3.28, CMake does not know how flang passes options to the linker.
if(NOT CMAKE_Fortran_LINKER_WRAPPER_FLAG)
  set(CMAKE_Fortran_LINKER_WRAPPER_FLAG -Wl,)
  set(CMAKE_Fortran_LINKER_WRAPPER_FLAG_SEP ,)
endif()

# flang 19 has no such options, and warns of each c_loc that needs Fortran 2018.
set(warnings -Wall -Wextra $<$<BOOL:${C_ACC_WERROR}>:-Werror>)
add_compile_options("$<IF:$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>,-w,${warnings}>")

# Plugins lie beside the core, in the build tree as in an installation. Both can be moved.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(APPEND CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../lib $ORIGIN/${bin_to_lib})
list(REMOVE_DUPLICATES CMAKE_INSTALL_RPATH)
if(NOT BUILD_SHARED_LIBS) # the programs then need the vendors' libraries themselves
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
# Else CMake pads the path with empty entries, which the loader takes for the working directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# Exports only what is marked. A static libxsmm would otherwise export a dgemm_ that computes
# nothing, and that could replace the client's BLAS.
function(c_acc_seal target)
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL STATIC_LIBRARY)
    # flang's runtime is static too. A hidden copy would not know the units that the program opens.
    target_link_options(${target} PRIVATE
      $<$<NOT:$<LINK_LANG_AND_ID:Fortran,LLVMFlang>>:LINKER:--exclude-libs$<COMMA>ALL>)
    return()
  endif()
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:${target}>
            "-DABSORBED=$<TARGET_PROPERTY:${target},c_acc_absorbed>"
            -DLINKER=${CMAKE_LINKER} -DOBJCOPY=${CMAKE_OBJCOPY} -DNM=${CMAKE_NM} -DAR=${CMAKE_AR}
            -P ${PROJECT_SOURCE_DIR}/cmake/SealArchive.cmake
    VERBATIM)
endfunction()

function(c_acc_add_library target alias)
  add_library(${target} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY c_acc_libraries ${target})
  add_library(c_acc::${alias} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME ${alias})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  c_acc_seal(${target})
  # dlclose must not unmap the code. Threads that have made a call still run it when they end, and
  # OpenMP's idle threads wait inside a library that we may have loaded.
  if(BUILD_SHARED_LIBS)
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  else()
    target_link_options(${target} INTERFACE LINKER:-z,nodelete)
  endif()
  install(TARGETS ${target} EXPORT c_acc)
endfunction()

function(c_acc_add_plugin name)
  if(BUILD_SHARED_LIBS OR NOT name IN_LIST C_ACC_BACKENDS)
    add_library(c_acc_backend_${name} MODULE ${ARGN})
  else()
    add_library(c_acc_backend_${name} STATIC ${ARGN})
  endif()
  target_include_directories(c_acc_backend_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(c_acc_backend_${name} PRIVATE Threads::Threads)
  c_acc_seal(c_acc_backend_${name})
endfunction()

# Gives the target a string for each file: embedded_warp_h holds the text of warp.h.
function(c_acc_embed target)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# c_acc_embed_set(TARGET SYMBOL FILES...) gives the target `const struct kernel_file SYMBOL[]`, for
# kernel_text_resolve. The set holds the files, and all files of this tree that they include.
function(c_acc_embed_set target symbol)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_${symbol}.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} "-DFILES=${ARGN}" -DSET=${symbol}
            -DTOP=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPFILE ${output}.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
