#include "dbm.h"

#include "common/status.h"

#include <dlfcn.h>

/* A weak reference lets the library load where there is no DBM. It also makes the linker export the
 * function from a program that holds DBM itself, where dlsym could not find it otherwise. */
#define DECLARE(result, name, ...) result name(__VA_ARGS__) __attribute__((weak));
DBM_FUNCTIONS(DECLARE)
/* Older releases have the second name. */
DECLARE(int, cp_mpi_comm_c2f, intptr_t communicator)
DECLARE(int, dbm_mpi_comm_c2f, intptr_t communicator)

/* The references stay NULL for a DBM that was loaded after this library. */
#define ADDRESS_OF(name) ((name) ? (name) : (__typeof__(name) *)dlsym(RTLD_DEFAULT, #name))

#define FIND(result, name, ...)                                                                    \
  found.name = ADDRESS_OF(name);                                                                   \
  if (!found.name) missing = #name;

struct dbm_functions found;

c_acc_status find_functions(void) {
  const char *missing = NULL;
  DBM_FUNCTIONS(FIND)
  found.communicator_to_fortran = ADDRESS_OF(cp_mpi_comm_c2f);
  if (!found.communicator_to_fortran) found.communicator_to_fortran = ADDRESS_OF(dbm_mpi_comm_c2f);
  if (!found.communicator_to_fortran) missing = "cp_mpi_comm_c2f";
  if (!missing) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "libc_acc_dbm does not fit this DBM, which lacks %s",
              missing);
}
