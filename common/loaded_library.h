/* For the callbacks of dl_iterate_phdr. */
#ifndef COMMON_LOADED_LIBRARY_H
#define COMMON_LOADED_LIBRARY_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool library_holds(const struct dl_phdr_info *library, uintptr_t address) {
  for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum;
       ++part)
    if (part->p_type == PT_LOAD && address - (library->dlpi_addr + part->p_vaddr) < part->p_memsz)
      return true;
  return false;
}

#endif
