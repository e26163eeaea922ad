/* The host's BLAS, through the Fortran interface that all of them have. */
#include "common/status.h"
#include "library.h"
#include "smm/dense/host/host.h"
#include "vendor.h"

#include <stdlib.h>

struct host_blas {
  struct blas base;
  fortran_gemm *gemm[TYPE_COUNT];
};

static c_acc_status multiply(const struct call *call, const struct product *product, void *blas) {
  return host_product(call, product, ((struct host_blas *)blas)->gemm[product->type]);
}

static c_acc_status destroy(struct blas *blas) {
  free(blas);
  return C_ACC_SUCCESS;
}

/* libblas.so.3 is left out, since it may be the reference implementation, which is slow. */
c_acc_status host_blas_open(const struct call *call, struct blas **blas) {
  static const char *const libraries[] = {"libmkl_rt.so.2", "libopenblas.so.0",  "libblis-mt.so.4",
                                          "libblis.so.4",   "libflexiblas.so.3", NULL};
  static const char *const functions[TYPE_COUNT] = {"dgemm_", "sgemm_", "zgemm_", "cgemm_"};
  (void)call;
  struct host_blas found = {.base = {"the host's BLAS", multiply, destroy}};
  void *library = NULL;
  TRY(library_open(libraries, NULL, &library));
  for (int type = 0; type < TYPE_COUNT; ++type)
    TRY(library_function(library, functions[type], &found.gemm[type]));
  struct host_blas *kept = malloc(sizeof *kept);
  if (!kept) return FAIL_NO_HOST_MEMORY();
  *kept = found;
  *blas = &kept->base;
  return C_ACC_SUCCESS;
}
