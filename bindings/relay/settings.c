#include "settings.h"

#include "common/environment.h"
#include "common/status.h"

#include <locale.h>
#include <stdlib.h>

static c_acc_status read_flops(const char *name, double *flops) {
  const char *text = environment_text(name);
  if (!*text) return C_ACC_SUCCESS;
  const locale_t with_point = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
  if (!with_point) return FAIL_NO_HOST_MEMORY();
  char *end = NULL;
  *flops = strtod_l(text, &end, with_point);
  freelocale(with_point);
  if (!*end && *flops >= 0) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%s\"; use 0, a number such as 5e7, or inf", name,
              text);
}

c_acc_status settings_read(struct settings *settings) {
  *settings = (struct settings){.min_flops = -1};
  TRY(environment_switch("C_ACC_STATISTICS", &settings->reports));
  TRY(environment_switch("C_ACC_CHECK", &settings->checks));
  return read_flops("C_ACC_MIN_FLOPS", &settings->min_flops);
}
