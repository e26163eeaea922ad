#include "matrix_files.h"

#include "arguments.h"
#include "common/type.h"
#include "device_matrix.h"
#include "tune/base/block_sizes.h"
#include "tune/base/program.h"
#include "tune/base/progress.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static double parse_eps(const char *text) {
  char *end = NULL;
  const double eps = strtod(text, &end);
  if (end == text || *end || !(eps >= 0) || isinf(eps))
    die("--eps is \"%s\"; use a number such as 1e-8, or 0 for no filter", text);
  return eps;
}

struct matrix_files matrix_files_parse(int argc, char **argv, const char *usage,
                                       double default_eps) {
  static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                        {"blocks", required_argument, NULL, 'b'},
                                        {"eps", required_argument, NULL, 'e'},
                                        {"electrons", required_argument, NULL, 'n'},
                                        {"alone", no_argument, NULL, '1'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};
  struct matrix_files files = {.eps = default_eps};
  for (int letter = 0; (letter = next_option(argc, argv, ":ho:", known, argv[0])) != -1;) {
    switch (letter) {
    case 'o': files.output = optarg; break;
    case 'b': files.blocks = optarg; break;
    case 'e': files.eps = parse_eps(optarg); break;
    case 'n': files.electrons = optarg; break;
    case '1': files.is_alone = true; break;
    case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
    default: break;
    }
  }
  files.inputs = argv + optind;
  files.input_count = argc - optind;
  return files;
}

static void check_folder_of(const char *path) {
  char *copy = strdup(path);
  if (!copy) die("out of host memory");
  if (access(dirname(copy), W_OK) != 0) die("cannot write %s: %s", path, strerror(errno));
  free(copy);
}

/* `origin` is the file that the sizes come from, or NULL. */
static c_bsm_matrix read_matrix(c_bsm_file file, const char *origin) {
  c_bsm_matrix matrix = NULL;
  file.ranks = world.ranks;
  progress_set("reading %s", file.path);
  const c_acc_status status = c_bsm_read(&file, &matrix, NULL);
  if (status == C_ACC_ERROR_ARGUMENT && origin)
    c_acc_error_set(status, "%s does not fit %s: %s", file.path, origin, c_acc_error_message());
  progress_must(status);
  return matrix;
}

/* A real symmetric matrix becomes a Hermitian one. */
static void convert(c_bsm_matrix *matrix, c_smm_type type) {
  c_bsm_info info = info_of(*matrix);
  if (info.type == type) return;
  if (type_parts(info.type) == 1 && info.symmetry != C_BSM_GENERAL) info.symmetry = C_BSM_HERMITIAN;
  info.type = type;
  c_bsm_matrix converted = matrix_like(info);
  must(c_bsm_copy(*matrix, converted, NULL));
  must(c_bsm_destroy(*matrix));
  *matrix = converted;
}

void matrix_files_read(const struct matrix_files *files, c_bsm_matrix *matrices) {
  world_start(files->is_alone);
  if (files->output && world.rank == 0) check_folder_of(files->output);
  const struct block_sizes sizes =
      files->blocks ? block_sizes_read(files->blocks) : (struct block_sizes){0};
  matrices[0] = read_matrix(
      (c_bsm_file){sizeof(c_bsm_file), files->inputs[0], sizes.count, .row_sizes = sizes.of},
      files->blocks);
  free(sizes.of);
  if (files->input_count == 1) return;

  const c_bsm_info first = info_of(matrices[0]);
  matrices[1] = read_matrix((c_bsm_file){sizeof(c_bsm_file), files->inputs[1], first.block_columns,
                                         .row_sizes = first.column_sizes},
                            files->inputs[0]);
  const c_smm_type second = info_of(matrices[1]).type;
  if (second == first.type) return;
  const bool is_complex = type_parts(first.type) == 2 || type_parts(second) == 2;
  for (int i = 0; i < 2; ++i)
    convert(&matrices[i], is_complex ? C_SMM_COMPLEX_DOUBLE : C_SMM_DOUBLE);
}

void matrix_files_write(const struct matrix_files *files, c_bsm_matrix matrix) {
  if (files->output) {
    progress_set("writing %s", files->output);
    progress_must(c_bsm_write(matrix, files->output, NULL));
  }
  progress_end();
}
