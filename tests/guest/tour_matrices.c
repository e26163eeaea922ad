#include "ring.h"
#include "tests/bsm/plain.h"
#include "tour_parts.h"

#include <math.h>

static void visit_algebra(const struct sparse *blocks) {
  const double half = 0.5;
  c_bsm_matrix a = sparse_upload(blocks, NULL),
               b = new_matrix(blocks->type, blocks->rows, blocks->columns);
  c_bsm_view view = {.size = sizeof view};
  double norm = 0, occupancy = 0;
  c_bsm_number dot;
  OK(c_bsm_copy(a, b, NULL));
  OK(c_bsm_transpose(b, C_BSM_TRANSPOSE, b, NULL));
  OK(c_bsm_transpose(b, C_BSM_TRANSPOSE, b, NULL));
  OK(c_bsm_add(&(c_bsm_sum){sizeof(c_bsm_sum), a, b, .c = b}, NULL));
  OK(c_bsm_scale(b, &half, NULL));
  OK(c_bsm_filter(b, 1e-3, NULL));
  OK(c_bsm_view_open(b, 0, &view, NULL));
  OK(c_bsm_view_close(b, NULL));
  OK(c_bsm_norm(b, C_BSM_FROBENIUS, &norm, NULL));
  OK(c_bsm_dot(a, b, &dot, NULL));
  OK(c_bsm_occupancy(b, &occupancy, NULL));
  assert_true(matrix_holds(b, blocks, NULL) && view.count == blocks->count);
  assert_true(fabs(norm * norm - dot.real) < 1e-9 * dot.real && occupancy > 0);
  OK(c_bsm_destroy(a));
  OK(c_bsm_destroy(b));
}

static void visit_functions(const struct sparse *ring) {
  c_bsm_matrix h = sparse_upload(ring, NULL);
  double lower = 0, upper = 0, norm = 0;
  ring_purify(ring, NULL);
  OK(c_bsm_spectral_bounds(h, &lower, &upper, NULL));
  OK(c_bsm_sign(h, h, NULL, NULL, NULL));
  OK(c_bsm_norm(h, C_BSM_FROBENIUS, &norm, NULL));
  assert_true(lower <= -M_SQRT2 && upper >= M_SQRT2);
  assert_true(fabs(norm * norm - (double)info_of(h).rows) < 1e-6);
  REFUSED(c_bsm_inverse_square_root(h, h, NULL, NULL, NULL), C_ACC_ERROR_NO_CONVERGENCE,
          "positive definite");
  OK(c_bsm_destroy(h));
}

static void visit_file(const struct sparse *blocks, const char *path) {
  const c_bsm_file file = {sizeof file, path, blocks->rows.count, .row_sizes = blocks->rows.of};
  c_bsm_matrix written = sparse_upload(blocks, NULL), read = NULL;
  const c_acc_status status = c_bsm_write(written, path, NULL);
  OK(c_bsm_destroy(written));
  if (status != C_ACC_SUCCESS && strstr(c_acc_error_message(), "without liblzma")) return;
  OK(status);
  OK(c_bsm_read(&file, &read, NULL));
  assert_true(matrix_holds(read, blocks, NULL));
  OK(c_bsm_destroy(read));
  OK(c_bsm_read(&(c_bsm_file){sizeof file, .path = path}, &read, NULL));
  OK(c_bsm_destroy(read));
}

void visit_matrices(void) {
  /* On the host, there must be work for more than one thread. */
  const bool is_host = selected_device().language == C_ACC_LANGUAGE_HOST;
  SCOPED_SIZES struct sizes sizes = ring_sizes(is_host ? 12 : 2);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, sizes, sizes, 50, 1);
  SCOPED struct sparse ring = ring_hamiltonian(sizes);
  assert_true(product_is_right(&(struct product){&a, &a, &a, .alpha = 1, .quantum = 1}, NULL));
  visit_algebra(&a);
  visit_functions(&ring);
  visit_file(&a, "a.mtx");
  visit_file(&ring, "ring.mtx.xz");
}
