/* hipRTC crashes on an architecture that it does not know, so that is asked beforehand. */
#ifndef HIP_ARCHITECTURES_H
#define HIP_ARCHITECTURES_H

#include <stdbool.h>

/* Takes a name with or without its features, such as gfx90a:xnack-. */
bool architecture_is_known(const char *architecture);

#endif
