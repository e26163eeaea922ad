/* The tests of mapped data, scopes and graphs. Each group returns its number of failures. */
#ifndef TESTS_MAPPING_SUITE_H
#define TESTS_MAPPING_SUITE_H

#include "../support.h"

int test_table(void);
int test_model(void);
int test_attach(void);
int test_sections(void);
int test_scopes(void);
int test_graphs(void);
int test_recorded_stacks(void);
int test_concurrency(void);
int test_examples(void);
int test_leftovers(void);
int test_mistakes(void);

/* These use the selected device. */
void *map_new(const void *host, size_t bytes, unsigned flags, const char *label);
c_acc_unmap_outcome unmap(const void *host, size_t bytes, unsigned flags);
bool is_mapped(const void *host, size_t bytes);
c_acc_mapping_info mapping_at(const void *host);
uint64_t mapping_count(void);
bool stores_pointers(void);

#define NEEDS_POINTERS()                                                                           \
  if (!stores_pointers()) SKIP("the backend cannot store pointers in device memory")

c_acc_scope new_scope(const char *label);
c_acc_graph end_graph(c_acc_stream stream);
c_acc_graph_info graph_info(c_acc_graph graph);

/* A kernel of kernels.cl. NULL if the backend has no compiler. */
c_acc_kernel new_kernel(const char *entry);

#endif
