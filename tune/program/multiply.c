/* c_acc multiply */
#include "commands.h"
#include "device_matrix.h"
#include "matrix_files.h"
#include "tune/base/program.h"
#include "tune/base/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: c_acc multiply A B -o C [--blocks FILE] [--eps E]\n\n"
    "Writes the product of the matrices in the files A and B to the file C.\n" MATRIX_FILES_HELP
    "  --eps E        drop the blocks whose norm is below E (default 0: none)\n";

int multiply_command(int argc, char **argv) {
  const struct matrix_files files = matrix_files_parse(argc, argv, usage, 0);
  if (files.input_count != 2) die("multiply needs two matrices; see c_acc multiply --help");
  if (!files.output) die("multiply needs -o and a file for the product");
  if (files.electrons) die("--electrons belongs to c_acc density");
  c_bsm_matrix inputs[2];
  matrix_files_read(&files, inputs);

  c_bsm_info shape = info_of(inputs[1]);
  const c_bsm_info a = info_of(inputs[0]);
  shape.block_rows = a.block_rows;
  shape.row_sizes = a.row_sizes;
  shape.symmetry = C_BSM_GENERAL;
  const c_bsm_product product = {.size = sizeof product,
                                 .a = inputs[0],
                                 .b = inputs[1],
                                 .c = matrix_like(shape),
                                 .eps = files.eps};
  c_bsm_report report = {.size = sizeof report};
  progress_set("multiplying");
  const double start = seconds_now();
  progress_must(c_bsm_multiply(&product, &report, NULL));
  must(c_acc_stream_synchronize(NULL));
  const double seconds = seconds_now() - start;
  matrix_files_write(&files, product.c);

  const c_bsm_info c = info_of(product.c);
  printf("rows %" PRId64 "\ncolumns %" PRId64 "\nblocks %" PRId64 "\n", c.rows, c.columns,
         c.all_blocks);
  printf("flops %" PRIu64 "\nseconds %.3f\n", report.flops, seconds);
  world_stop();
  return EXIT_SUCCESS;
}
