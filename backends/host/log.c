/* The helpers in common/host report a lack of threads to the core's log, which a plugin cannot
 * reach. This takes its place, inside the plugin only. */
__attribute__((visibility("hidden"))) void c_acc_log(int level, const char *format, ...) {
  (void)level, (void)format;
}
