# A copy of examples/ builds this folder by itself, against an installed c_acc.
cmake_minimum_required(VERSION 3.22)
project(block_sparse LANGUAGES C)

if(NOT TARGET c_acc::smm)
  find_package(c_acc REQUIRED COMPONENTS smm)
endif()

add_library(block_sparse_product STATIC check.c matrix.c model.c product.c stacks.c)
target_link_libraries(block_sparse_product PUBLIC c_acc::smm m)

add_executable(block_sparse main.c)
target_link_libraries(block_sparse PRIVATE block_sparse_product)
