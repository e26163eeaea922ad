/* Tells one build of a loaded library from another, even where both report the same version. */
#ifndef COMMON_BUILD_IDENTITY_H
#define COMMON_BUILD_IDENTITY_H

#include "hash.h"
#include "loaded_library.h"

struct build_search {
  uintptr_t address;
  uint64_t identity;
};

static inline int build_search_visit(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  struct build_search *search = context;
  const ElfW(Phdr) *const first = library->dlpi_phdr, *const end = first + library->dlpi_phnum;
  if (!library_holds(library, search->address)) return 0;
  search->identity = hash_of(0, first, library->dlpi_phnum * sizeof *first);
  for (const ElfW(Phdr) *at = first; at < end; ++at)
    if (at->p_type == PT_NOTE)
      search->identity += hash_of(0, (const void *)(library->dlpi_addr + at->p_vaddr), at->p_memsz);
  return 1;
}

/* A hash of the segments' sizes and of the notes, which hold the linker's build ID. It is that of
 * the library or program in which the address lies. */
static inline uint64_t build_identity(uintptr_t address) {
  struct build_search search = {address, 0};
  dl_iterate_phdr(build_search_visit, &search);
  return search.identity;
}

#endif
