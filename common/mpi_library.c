#include "mpi_library.h"

#include "status.h"

#include <dlfcn.h>

#define TEXT_OF(number) #number
#define SONAME_OF(major) "libc_bsm_mpi.so." TEXT_OF(major)

#define FIND(name) (__typeof__(c_bsm_mpi_##name) *)dlsym(handle, "c_bsm_mpi_" #name)

c_acc_status mpi_library_load(struct mpi_library *library) {
  void *handle = dlopen(SONAME_OF(C_ACC_VERSION_MAJOR), RTLD_LAZY);
  if (!handle)
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "several ranks need libc_bsm_mpi: %s", dlerror());
  /* The process's own MPI would get the library's calls, with handles that it does not know. */
  const void *theirs = dlsym(RTLD_DEFAULT, "PMPI_Initialized");
  if (theirs && theirs != dlsym(handle, "PMPI_Initialized"))
    return FAIL(C_ACC_ERROR_UNAVAILABLE,
                "libc_bsm_mpi was built for another MPI than this program's; set MPI_HOME to that "
                "one, and build c_acc again");
  *library = (struct mpi_library){FIND(ranks), FIND(start), FIND(stop), FIND(sum)};
  return C_ACC_SUCCESS;
}
