# cmake -DBINDINGS=FILES -DOUTPUT=FILE -P Layouts.cmake
#
# Writes a Fortran program that measures each interoperable type of the generated bindings. It
# prints C's static assertions that the header's struct has the same size, and each member the same
# place and size, and is real in both languages or in neither.
cmake_minimum_required(VERSION 3.22)

foreach(path IN LISTS BINDINGS)
  string(REGEX REPLACE ".*/(.*)_bindings.f90" "\\1" library ${path})
  file(READ ${path} text)
  string(REGEX MATCHALL "type, bind\\(C\\) :: [a-z_]+\n(    [^\n]+\n)+" types "${text}")
  list(FILTER types EXCLUDE REGEX ":: handle =") # C has a pointer in the place of these
  if(NOT types)
    message(FATAL_ERROR "${path} seems to have no types")
  endif()
  foreach(type IN LISTS types)
    string(REGEX MATCHALL "[^\n]+" members "${type}")
    list(POP_FRONT members name)
    string(REGEX REPLACE ".* " "" name ${name})
    string(REPLACE raw_ ${library}_ struct ${name})
    string(APPEND body "  block\n    use ${library}_bindings, only: ${name}\n"
           "    type(${name}), target :: x\n    print struct, '${struct}', c_sizeof(x)\n")
    foreach(member IN LISTS members)
      string(REGEX MATCH "([a-z]+)[^:]*:: ([a-z_0-9]+)" member "${member}")
      string(APPEND body "    print member, '${struct}', '${CMAKE_MATCH_2}', '${CMAKE_MATCH_1}', &\n"
             "      offset(c_loc(x%${CMAKE_MATCH_2}), c_loc(x)), c_sizeof(x%${CMAKE_MATCH_2})\n")
    endforeach()
    string(APPEND body "  end block\n")
  endforeach()
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/layouts.f90.in ${OUTPUT} @ONLY)
