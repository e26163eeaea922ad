/* What our copy of libxsmm calls in place of atexit. cmake/Libxsmm.cmake says why. */
int ignore_atexit(void (*handler)(void)) {
  (void)handler;
  return 0;
}
