/* A libcuda.so.1 from before some function that the plugin calls. */
__attribute__((visibility("default"))) int cuInit(unsigned flags) { return (int)flags; }
