/* Tells processors apart, so that a cache that a cluster's nodes share gives none of them code that
 * was compiled for another. */
#ifndef HOST_PROCESSOR_H
#define HOST_PROCESSOR_H

enum { PROCESSOR_BYTES = 8192 };

/* Writes the processor's model and its features. */
void processor_identify(char text[PROCESSOR_BYTES]);

#endif
