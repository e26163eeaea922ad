subroutine list_tests() bind(C)
  use dense_form_tests, only: list_form_tests
  use dense_type_tests, only: list_type_tests
  implicit none
  call list_type_tests()
  call list_form_tests()
end subroutine
