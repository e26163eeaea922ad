add_executable(resolutions resolutions.c)
target_link_libraries(resolutions PRIVATE c_acc::smm m)
