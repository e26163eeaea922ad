/* An OpenCL kernel can only be passed a whole buffer. To let it take any pointer into one, each
 * pointer parameter of each C_ACC_KERNEL is rewritten:
 *
 *   from   f(global T *x) {
 *   to     f(global T *c_acc_base_x, ulong c_acc_offset_x) { __typeof__(c_acc_base_x) x = ...;
 *
 * OpenCL does not show the preprocessed source, so this is done before preprocessing, in a way that
 * holds whichever branches are taken. The compiler's log keeps its line numbers. */
#ifndef OPENCL_SIGNATURE_H
#define OPENCL_SIGNATURE_H

/* `text` ends with a line end. The caller frees the result, which is NULL if out of memory. */
char *signatures_add_offsets(const char *text, const char *options);

#endif
