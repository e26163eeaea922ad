/* Loaded kernels, and the checks on a launch. */
#ifndef ACC_KERNEL_H
#define ACC_KERNEL_H

/* Keeps the kernel loaded, also after the client has destroyed its handle. */
void kernel_reference(void *kernel);

/* The launches made under this reference must be done. */
void kernel_unreference(void *kernel);

#endif
