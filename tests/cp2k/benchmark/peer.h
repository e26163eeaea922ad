/* The library that the benchmark times. Each of the two programs links one definition of these. */
#ifndef TESTS_CP2K_BENCHMARK_PEER_H
#define TESTS_CP2K_BENCHMARK_PEER_H

#include <stdbool.h>
#include <stdint.h>

void start_session(void);
void stop_session(void);

int peer_rank(void);

/* Returns the sum over the ranks, and so waits for all of them. */
double peer_total(double part);

/* Makes one of its matrices from the members of a block_matrix, which every rank has whole. */
void *peer_make(int32_t block_rows, int32_t block_columns, const int32_t *row_sizes,
                const int32_t *column_sizes, const int64_t *row_starts, const int32_t *columns,
                const int64_t *offsets, const double *values);
void peer_release(void *matrix);

/* Calls its own multiplication, or that of the binding. Returns this rank's flops. */
int64_t peer_multiply(bool is_on_c_acc, bool is_a_transposed, bool is_b_transposed, double alpha,
                      void *a, void *b, double beta, void *c, bool retains_sparsity, double eps);

/* Of this rank's blocks. */
int64_t peer_count_blocks(void *matrix);
double peer_sum_of_squares(void *matrix);

#endif
