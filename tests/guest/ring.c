#include "ring.h"

#include <math.h>

struct sizes ring_sizes(int cycles) {
  return sizes_repeat(SIZES(5, 7, 6), 3 * cycles);
}

struct sparse ring_hamiltonian(struct sizes sizes) {
  struct sparse ring = sparse_empty(C_SMM_DOUBLE, sizes, sizes);
  ring.symmetry = C_BSM_SYMMETRIC;
  for (int32_t row = 0, site = 0; row < sizes.count; site += sizes.of[row++]) {
    const int size = sizes.of[row], last = sizes.count - 1;
    double complex *values = sparse_add(&ring, row, row);
    for (int j = 0; j < size; ++j)
      for (int i = 0; i < size; ++i)
        *values++ = i == j ? 2 * ((site + i) % 2) - 1 : 0.5 * (abs(i - j) == 1);
    if (row < last) sparse_add(&ring, row, row + 1)[size - 1] = 0.5;
    if (row == 0) sparse_add(&ring, 0, last)[size * (sizes.of[last] - 1)] = 0.5;
  }
  return ring;
}

static double band_energy(int64_t sites) {
  double energy = 0;
  for (int64_t k = 0; k < sites / 2; ++k)
    energy -= 2 * hypot(1, cos(2 * M_PI * (double)k / (double)sites));
  return energy;
}

static void expect_close(const char *name, double found, double wanted) {
  if (!(fabs(found - wanted) <= 1e-7 * fabs(wanted)))
    fail_msg("the %s is %.12g, and not %.12g", name, found, wanted);
}

void ring_purify(const struct sparse *hamiltonian, c_acc_stream stream) {
  const double scale = 2;
  SCOPED struct sparse nothing = sparse_empty(C_SMM_DOUBLE, hamiltonian->rows, hamiltonian->rows);
  nothing.symmetry = C_BSM_SYMMETRIC;
  c_bsm_matrix h = sparse_upload(hamiltonian, stream), s = sparse_upload(&nothing, stream),
               p = sparse_upload(&nothing, stream);
  const int64_t sites = info_of(h).rows;
  const c_bsm_solver solver = {.size = sizeof solver, .eps = 1e-9};
  c_bsm_solution solution = {.size = sizeof solution};
  c_bsm_number trace, trace_of_square;
  OK(c_bsm_add_to_diagonal(s, &scale, stream));
  OK(c_bsm_density(h, s, sites, p, &solver, &solution, stream));
  OK(c_bsm_trace(p, &trace, stream));
  OK(c_bsm_dot(p, p, &trace_of_square, stream));
  expect_close("band energy", scale * solution.band_energy, band_energy(sites));
  expect_close("trace of P S", scale * trace.real, 0.5 * (double)sites);
  expect_close("trace of P S P S", scale * scale * trace_of_square.real, 0.5 * (double)sites);
  OK(c_bsm_destroy(h));
  OK(c_bsm_destroy(s));
  OK(c_bsm_destroy(p));
}
