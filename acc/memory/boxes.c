#include "boxes.h"

#include "common/arithmetic.h"
#include "common/try.h"

enum { NONE = -1 };

/* The axes that a box covers. The others are looped over. */
struct choice {
  int rows, planes;
  ptrdiff_t pieces;
};

static bool can_be_rows(struct axis axis) {
  return axis.strides[FROM] > 0 && MAX(axis.strides[TO], axis.strides[FROM]) <= INT32_MAX;
}

static bool can_be_planes(struct axis axis, struct axis rows) {
  for (int side = TO; side <= FROM; ++side) {
    const ptrdiff_t rows_apart = axis.strides[side] / rows.strides[side];
    if (axis.strides[side] % rows.strides[side] || rows_apart < rows.count ||
        rows_apart > INT32_MAX)
      return false;
  }
  return true;
}

/* The axes rise in the destination, so that of the planes comes after that of the rows. */
static struct choice choose_axes(const struct pieces *pieces) {
  struct choice best = {NONE, NONE, 1};
  for (int i = 0; i < pieces->rank; ++i) {
    const struct axis rows = pieces->axes[i];
    if (!can_be_rows(rows)) continue;
    if (rows.count > best.pieces) best = (struct choice){i, NONE, rows.count};
    for (int j = i + 1; j < pieces->rank; ++j) {
      const ptrdiff_t count = rows.count * pieces->axes[j].count;
      if (count > best.pieces && can_be_planes(pieces->axes[j], rows))
        best = (struct choice){i, j, count};
    }
  }
  return best;
}

static c_acc_box take_box(struct pieces *pieces, struct choice choice) {
  const struct axis rows = pieces->axes[choice.rows];
  struct axis planes = {1, {rows.count * rows.strides[TO], rows.count * rows.strides[FROM]}};
  if (choice.planes != NONE) planes = pieces_take_axis(pieces, choice.planes);
  pieces_take_axis(pieces, choice.rows);
  return (c_acc_box){pieces->bytes, (size_t)rows.count, (size_t)planes.count,
                     .destination = {(size_t)rows.strides[TO], (size_t)planes.strides[TO]},
                     .source = {(size_t)rows.strides[FROM], (size_t)planes.strides[FROM]}};
}

struct submission {
  struct command command;
  struct stream *stream;
};

static c_acc_status submit_at(char *to, const char *from, void *context) {
  struct submission *submission = context;
  submission->command.copy.destination = to;
  submission->command.copy.source = from;
  return stream_submit(submission->stream, &submission->command);
}

c_acc_status boxes_submit(c_acc_direction direction, struct pieces pieces, struct stream *stream) {
  struct submission submission = {{COMMAND_COPY, .copy = {direction, .bytes = pieces.bytes}},
                                  stream};
  const struct choice choice = choose_axes(&pieces);
  if (choice.rows != NONE) {
    submission.command.kind = COMMAND_COPY_BOX;
    submission.command.copy.box = take_box(&pieces, choice);
  }
  return pieces_visit(&pieces, submit_at, &submission);
}
