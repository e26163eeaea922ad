# cmake -DHEADER=include/c_acc.h -DOUTPUT=FILE -P Bindings.cmake
#
# Translates a public header, so that Fortran cannot drift from it. From c_acc.h come the modules
# c_acc_constants, and c_acc_bindings with the handles, the structs, and an interface for each
# function: raw_init is c_acc_init. A struct that gets a Fortran type of its own elsewhere, because
# it holds text or is in `replaced`, is renamed alike.
cmake_minimum_required(VERSION 3.22)

get_filename_component(library ${HEADER} NAME_WE)
file(READ ${HEADER} text)
string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
string(REPLACE ";" "$" text "${text}") # which would split CMake's lists

set(word "[A-Za-z0-9_]+")
set(handles c_acc_stream)
set(replaced c_acc_argument c_bsm_info)
set(kind_size_t c_size_t)
set(kind_int32_t c_int32_t)
set(kind_uint32_t c_int32_t)
set(kind_int64_t c_int64_t)
set(kind_uint64_t c_int64_t)
set(kind_unsigned_char c_signed_char)

# Sets the Fortran `type` of a C type without its stars, and the `zero` of that.
function(translate c_type)
  set(zero 0)
  if(c_type STREQUAL "void" OR c_type IN_LIST handles)
    set(type "type(c_ptr)")
    set(zero c_null_ptr)
  elseif(c_type IN_LIST callbacks)
    set(type "type(c_funptr)")
    set(zero c_null_funptr)
  elseif(DEFINED struct_${c_type})
    set(type "type(${struct_${c_type}})")
  elseif(c_type STREQUAL "char")
    set(type "character(kind=c_char)")
    set(zero c_null_char)
  elseif(c_type STREQUAL "double")
    set(type "real(c_double)")
  elseif(DEFINED kind_${c_type})
    set(type "integer(${kind_${c_type}})")
  elseif(c_type MATCHES "^(int|unsigned|c_(acc|smm|bsm)_${word})$") # ours that are left are enums
    set(type "integer(c_int)")
  else()
    message(FATAL_ERROR "${HEADER} has the type ${c_type}, which this script does not know")
  endif()
  set(type ${type} PARENT_SCOPE)
  set(zero ${zero} PARENT_SCOPE)
endfunction()

# Sets `c_type`, `stars` and the list `names`, in which an array has Fortran's brackets.
macro(parse declaration)
  string(REGEX REPLACE "const " "" plain "${declaration}")
  string(REPLACE "unsigned char" unsigned_char plain "${plain}")
  string(REGEX MATCH "(${word}) (\\**)([^$]+)" plain "${plain}")
  set(c_type "${CMAKE_MATCH_1}")
  set(stars "${CMAKE_MATCH_2}")
  string(REGEX REPLACE "\\[(${word})\\]" "(\\1)" names "${CMAKE_MATCH_3}")
  string(REGEX REPLACE ", \\**" ";" names "${names}")
endmacro()

function(translate_struct name members)
  string(APPEND types "  type, bind(C) :: ${name}\n")
  string(REGEX MATCHALL "[a-z][^$]+" members "${members}")
  foreach(member IN LISTS members)
    parse("${member}")
    if(stars)
      set(c_type void)
    endif()
    translate(${c_type})
    foreach(name IN LISTS names)
      string(APPEND types "    ${type} :: ${name} = ${zero}\n")
    endforeach()
  endforeach()
  set(types "${types}  end type\n" PARENT_SCOPE)
endfunction()

function(translate_function result name parameters)
  set(dummies "")
  set(declarations "")
  string(REPLACE ", " ";" parameters "${parameters}")
  list(REMOVE_ITEM parameters void)
  # An array, which C declares like the address of one number.
  list(TRANSFORM parameters REPLACE "^double \\*norms$" "void *norms")
  # A struct for which NULL has a meaning of its own.
  list(TRANSFORM parameters REPLACE "^const c_bsm_selection " "void ")
  foreach(parameter IN LISTS parameters)
    parse("${parameter}")
    translate(${c_type})
    string(REGEX MATCH ${word} dummy "${names}")
    list(APPEND dummies ${dummy})
    if(c_type MATCHES "^(char|c_acc_argument)$")
      string(APPEND dummy "(*)")
    elseif(NOT stars OR "${c_type}${stars}" STREQUAL "void*")
      string(APPEND type ", value")
    endif()
    string(APPEND declarations "      ${type} :: ${dummy}\n")
  endforeach()
  list(JOIN dummies ", " dummies)
  string(REPLACE ${library}_ raw_ raw_name ${name})
  set(prefix "integer(c_int)")
  if(result MATCHES char)
    set(prefix "pure type(c_ptr)")
  endif()
  string(APPEND interfaces "    ${prefix} function ${raw_name}(${dummies}) &\n"
         "        bind(C, name='${name}')\n      import\n${declarations}    end function\n")
  set(interfaces "${interfaces}" PARENT_SCOPE)
endfunction()

string(REGEX MATCHALL "(#define C_${word} [-0-9(][^\n]*|C_${word} = [0-9]+)" found "${text}")
foreach(constant IN LISTS found)
  string(REGEX REPLACE "\\(([0-9]+) << ([0-9]+)\\)" "ishft(\\1, \\2)" constant "${constant}")
  string(REGEX REPLACE "#define (${word}) " "\\1 = " constant "${constant}")
  # Fortran ignores case, so this constant would have the name of the call c_bsm_transpose.
  string(REPLACE "C_BSM_TRANSPOSE =" "C_BSM_TRANSPOSED =" constant "${constant}")
  string(APPEND constants "  integer, parameter :: ${constant}\n")
endforeach()

string(REGEX REPLACE "[ \n]+" " " text "${text}")
string(REGEX MATCHALL "typedef ${word} \\(\\*${word}" callbacks "${text}")
list(TRANSFORM callbacks REPLACE ".*\\*" "")

string(REGEX MATCHALL "_handle \\*${word}" found "${text}")
list(TRANSFORM found REPLACE ".*\\*" "")
foreach(handle IN LISTS found)
  list(APPEND handles ${handle})
  translate_struct(${handle} "void *handle")
endforeach()

string(REGEX MATCHALL "typedef struct ${word} {[^}]+" found "${text}")
foreach(struct IN LISTS found)
  string(REGEX MATCH "(${word}) {(.*)" struct "${struct}")
  set(name ${CMAKE_MATCH_1})
  set(members "${CMAKE_MATCH_2}")
  set(struct_${name} ${name})
  if(members MATCHES " char " OR name IN_LIST replaced)
    string(REPLACE ${library}_ raw_ struct_${name} ${name})
  endif()
  translate_struct(${struct_${name}} "${members}")
endforeach()

# Fortran cannot call those that take a variable number of arguments.
string(REGEX MATCHALL "C_ACC_API [a-z_ ]+\\*?${library}_${word}\\([^).]*\\)" found "${text}")
foreach(function IN LISTS found)
  string(REGEX MATCH "(.*[ *])(${word})\\((.*)\\)" function "${function}")
  translate_function("${CMAKE_MATCH_1}" ${CMAKE_MATCH_2} "${CMAKE_MATCH_3}")
endforeach()

file(WRITE ${OUTPUT} "! Generated from ${library}.h by Bindings.cmake.
module ${library}_constants
  implicit none
${constants}end module

module ${library}_bindings
  use, intrinsic :: iso_c_binding
  use ${library}_constants
  implicit none
${types}  interface
${interfaces}  end interface
end module
")
