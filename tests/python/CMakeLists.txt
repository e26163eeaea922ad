# The first Python that has what the tests need. The one on the path may not see Debian's packages.
find_program(first_python python3 NO_CACHE)
foreach(candidate ${first_python} /usr/bin/python3)
  if(NOT C_ACC_TEST_PYTHON)
    execute_process(COMMAND ${candidate} -c "import numpy, pytest, scipy"
                    RESULT_VARIABLE is_lacking OUTPUT_QUIET ERROR_QUIET)
    if(NOT is_lacking)
      set(C_ACC_TEST_PYTHON ${candidate} CACHE FILEPATH "Runs the Python package's tests" FORCE)
    endif()
  endif()
endforeach()
set(python ${C_ACC_TEST_PYTHON})

set(advice "install python3-pytest, python3-numpy and python3-scipy")
c_acc_report("tests of the Python package" "${python}" "${advice}")
if(NOT python)
  c_acc_add_test(python.host COMMAND sh -c "echo 'skipped: ${advice}'; exit 77")
  return()
endif()

# The host runs all tests. The other backends run those in which device memory matters.
foreach(backend IN LISTS C_ACC_BACKENDS)
  set(here ${CMAKE_CURRENT_SOURCE_DIR})
  set(files ${here}/test_device_arrays.py ${here}/test_gpu_libraries.py)
  if(backend STREQUAL host)
    set(files ${here})
  endif()
  c_acc_add_test(python.${backend}
    ENVIRONMENT C_ACC_BACKEND=${backend} C_ACC_LIBRARY_DIR=${PROJECT_BINARY_DIR}/lib
                PYTHONPATH=${PROJECT_SOURCE_DIR}/bindings/python PYTHONDONTWRITEBYTECODE=1
                PROBE_BACKEND=$<TARGET_FILE:probe_backend> CC=${CMAKE_C_COMPILER}
                OPENBLAS_NUM_THREADS=1 MPLBACKEND=agg
    COMMAND ${python} -m pytest -q -ra -p no:cacheprovider -W error::pytest.PytestWarning ${files})
endforeach()
