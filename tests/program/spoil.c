/* Stands between a program and c_bsm, and spoils products and sums as the variable SPOIL says,
 * so that tests can see the program's check fail. The linker's --wrap gives the names. */
#include "c_bsm.h"

#include <stdlib.h>
#include <string.h>

typedef c_acc_status multiply(const c_bsm_product *, c_bsm_report *, c_acc_stream);
multiply real_multiply __asm__("__real_c_bsm_multiply");
multiply spoiled_multiply __asm__("__wrap_c_bsm_multiply");

static int spoils(const char *part) {
  const char *setting = getenv("SPOIL");
  return setting && strcmp(setting, part) == 0;
}

c_acc_status spoiled_multiply(const c_bsm_product *product, c_bsm_report *report,
                              c_acc_stream stream) {
  static const double nearly_one = 1 + 1e-6;
  c_bsm_product spoiled = *product;
  if (spoils("values")) spoiled.alpha = &nearly_one;
  if (spoils("too_few")) spoiled.eps = 1e30;
  if (spoils("too_many")) spoiled.eps = 0;
  c_acc_status status = real_multiply(product, report, stream);
  if (status == C_ACC_SUCCESS) status = real_multiply(&spoiled, NULL, stream);
  if (spoils("flops")) report->flops += 2;
  return status;
}

typedef c_acc_status add(const c_bsm_sum *, c_acc_stream);
add real_add __asm__("__real_c_bsm_add");
add spoiled_add __asm__("__wrap_c_bsm_add");

c_acc_status spoiled_add(const c_bsm_sum *sum, c_acc_stream stream) {
  static const double nearly_two = 2 + 1e-6;
  c_bsm_sum spoiled = *sum;
  if (spoils("values")) spoiled.alpha = &nearly_two;
  if (spoils("too_few")) spoiled.eps = 1e30;
  if (spoils("too_many")) spoiled.eps = 0;
  return real_add(&spoiled, stream);
}
