add_subdirectory(block_sparse)
add_subdirectory(mapped)
add_subdirectory(whole_product)
