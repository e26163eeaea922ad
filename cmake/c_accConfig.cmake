# A component is the name of a target without c_acc::, such as smm or bsm_mpi.
include(${CMAKE_CURRENT_LIST_DIR}/c_accTargets.cmake)

foreach(c_acc_component IN LISTS c_acc_FIND_COMPONENTS)
  if(TARGET c_acc::${c_acc_component})
    set(c_acc_${c_acc_component}_FOUND TRUE)
  elseif(c_acc_FIND_REQUIRED_${c_acc_component})
    set(c_acc_FOUND FALSE)
    set(c_acc_NOT_FOUND_MESSAGE "this installation has no library c_acc::${c_acc_component}")
  endif()
endforeach()
unset(c_acc_component)
