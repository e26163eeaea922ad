# A copy of this folder builds by itself, against an installed c_acc.
cmake_minimum_required(VERSION 3.22)
project(whole_product LANGUAGES C)

if(NOT TARGET c_acc::bsm)
  find_package(c_acc REQUIRED)
endif()

add_executable(whole_product whole_product.c)
target_link_libraries(whole_product PRIVATE c_acc::bsm m)
