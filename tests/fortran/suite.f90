subroutine list_tests() bind(C)
  use array_tests, only: list_array_tests
  use deep_tests, only: list_deep_tests
  use graph_tests, only: list_graph_tests
  use kind_tests, only: list_kind_tests
  use launch_tests, only: list_launch_tests
  use mapping_tests, only: list_mapping_tests
  use runtime_tests, only: list_runtime_tests
  use section_tests, only: list_section_tests
  use stack_tests, only: list_stack_tests
  implicit none
  call list_runtime_tests()
  call list_kind_tests()
  call list_array_tests()
  call list_mapping_tests()
  call list_section_tests()
  call list_deep_tests()
  call list_launch_tests()
  call list_graph_tests()
  call list_stack_tests()
end subroutine
