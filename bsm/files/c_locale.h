/* Puts the calling thread, and no other, in the C locale, so that numbers and letter case mean the
 * same in every program. */
#ifndef BSM_FILES_C_LOCALE_H
#define BSM_FILES_C_LOCALE_H

#include "common/status.h"

#include <locale.h>

static inline c_acc_status c_locale_enter(locale_t *before) {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return FAIL_NO_HOST_MEMORY();
  *before = uselocale(plain);
  return C_ACC_SUCCESS;
}

static inline void c_locale_leave(locale_t before) { freelocale(uselocale(before)); }

#endif
