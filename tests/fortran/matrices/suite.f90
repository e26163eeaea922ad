subroutine list_tests() bind(C)
  use algebra_tests, only: list_algebra_tests
  use block_tests, only: list_block_tests
  use file_tests, only: list_file_tests
  use function_tests, only: list_function_tests
  use value_tests, only: list_value_tests
  implicit none
  call list_block_tests()
  call list_value_tests()
  call list_algebra_tests()
  call list_function_tests()
  call list_file_tests()
end subroutine
