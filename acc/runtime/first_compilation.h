/* A compiler sets itself up in the middle of its first compilation. It registers exit handlers that
 * would run before ours, and NVRTC takes SIGINT and SIGTERM for a handler that ends the process. So
 * a thread watches over that compilation, and undoes both within a fraction of a millisecond. */
#ifndef ACC_FIRST_COMPILATION_H
#define ACC_FIRST_COMPILATION_H

/* Call it inside vendor_compile, if no cache has the kernel. Only its first call does anything. */
void first_compilation_begin(void);

/* Does nothing unless this thread has begun it. */
void first_compilation_end(void);

#endif
