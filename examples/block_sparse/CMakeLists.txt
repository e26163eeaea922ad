add_library(block_sparse_product STATIC check.c matrix.c model.c product.c stacks.c)
target_link_libraries(block_sparse_product PUBLIC c_acc::smm)

add_executable(block_sparse main.c)
target_link_libraries(block_sparse PRIVATE block_sparse_product)
