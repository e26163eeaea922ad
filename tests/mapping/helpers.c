#include "suite.h"

extern const char embedded_kernels_cl[];

void *map_new(const void *host, size_t bytes, unsigned flags, const char *label) {
  void *address = NULL;
  OK(c_acc_map(host, bytes, flags, label, NULL, &address));
  return address;
}

c_acc_unmap_outcome unmap(const void *host, size_t bytes, unsigned flags) {
  c_acc_unmap_outcome outcome = -1;
  OK(c_acc_unmap(host, bytes, flags, NULL, &outcome));
  return outcome;
}

bool is_mapped(const void *host, size_t bytes) {
  int answer = -1;
  OK(c_acc_mapped(C_ACC_SELECTED, host, bytes, &answer));
  return answer;
}

c_acc_mapping_info mapping_at(const void *host) {
  c_acc_mapping_info info = {.size = sizeof info};
  OK(c_acc_mapping_query(C_ACC_SELECTED, host, &info));
  return info;
}

uint64_t mapping_count(void) {
  uint64_t count = 0;
  OK(c_acc_mapping_count(C_ACC_SELECTED, &count));
  return count;
}

bool stores_pointers(void) { return selected_device().features & C_ACC_FEATURE_POINTERS; }

c_acc_scope new_scope(const char *label) {
  c_acc_scope scope = NULL;
  OK(c_acc_scope_create(label, &scope));
  return scope;
}

c_acc_graph end_graph(c_acc_stream stream) {
  c_acc_graph graph = NULL;
  OK(c_acc_graph_end(stream, &graph));
  return graph;
}

c_acc_graph_info graph_info(c_acc_graph graph) {
  c_acc_graph_info info = {.size = sizeof info};
  OK(c_acc_graph_query(graph, &info));
  return info;
}

c_acc_kernel new_kernel(const char *entry) {
  const c_acc_kernel_source source = {sizeof source, embedded_kernels_cl, .entry = entry};
  c_acc_kernel kernel = NULL;
  if (*selected_device().compiler) OK(c_acc_kernel_create(C_ACC_SELECTED, &source, &kernel));
  return kernel;
}
