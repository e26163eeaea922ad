# A kernel's source becomes part of its program, so that the program needs no file at run time.

# For C: writes NAME.inc, which holds the file as a string literal.
function(embed_for_c target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" text "${text}")
  string(REGEX REPLACE "([^\n]*)\n" "\"\\1\\\\n\"\n" text "${text}")
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "@text@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# For Fortran: writes NAME.inc, whose statements append a line each to the variable `text`.
function(embed_for_fortran target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REPLACE "'" "''" text "${text}")
  string(REGEX REPLACE "([^\n]*)\n" "text = text//'\\1'//achar(10)\n" text "${text}")
  # flang 19's preprocessor would double a backslash.
  string(REPLACE "\\" "'\ntext = text//achar(92)//'" text "${text}")
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "@text@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
