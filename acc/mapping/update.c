#include "update.h"

#include "acc/memory/copy.h"
#include "acc/runtime/lifecycle.h"
#include "checks.h"

struct transfer {
  struct mapping *mapping;
  c_acc_direction direction;
  struct stream *stream;
  size_t piece_bytes;
};

static c_acc_status copy_range(const struct transfer *transfer, uintptr_t start, uintptr_t end) {
  if (start >= end) return C_ACC_SUCCESS;
  char *host = (char *)start, *address = mapping_address(transfer->mapping, host);
  const bool is_in = transfer->direction == C_ACC_TO_DEVICE;
  TRY(copy_submit(transfer->direction, is_in ? address : host, is_in ? host : address, end - start,
                  transfer->stream));
  return checks_note_copy(transfer->mapping, host, end - start, transfer->stream);
}

static c_acc_status copy_around_pointers(const struct transfer *transfer, struct range range) {
  while (range.start < range.end) {
    const struct range *pointer = range_find(&transfer->mapping->attachments, range);
    TRY(copy_range(transfer, range.start, pointer ? pointer->start : range.end));
    range.start = pointer ? pointer->end : range.end;
  }
  return C_ACC_SUCCESS;
}

static c_acc_status finish(struct stream *stream) {
  return stream->is_default && !stream_is_idle(stream) ? stream_synchronize(stream) : C_ACC_SUCCESS;
}

c_acc_status mapping_transfer(struct mapping *mapping, c_acc_direction direction,
                              struct request request, struct stream *stream) {
  TRY(check_host_is_live(mapping));
  TRY(copy_around_pointers(&(struct transfer){mapping, direction, stream, 0},
                           range_of(request.host, request.bytes)));
  return finish(stream);
}

/* NOLINTBEGIN(readability-non-const-parameter): these are visitors for pieces_visit. */
static c_acc_status copy_piece(char *to, const char *host, void *context) {
  (void)to;
  const struct transfer *transfer = context;
  return copy_around_pointers(transfer, range_of(host, transfer->piece_bytes));
}

static c_acc_status note_piece(char *to, const char *host, void *context) {
  (void)to;
  const struct transfer *transfer = context;
  return checks_note_copy(transfer->mapping, host, transfer->piece_bytes, transfer->stream);
}
/* NOLINTEND(readability-non-const-parameter) */

static c_acc_status for_each_piece(struct transfer transfer, const struct section *host,
                                   c_acc_status (*visit)(char *, const char *, void *)) {
  struct pieces pieces;
  TRY(pieces_of(host, host, &pieces));
  transfer.piece_bytes = pieces.bytes;
  return pieces_visit(&pieces, visit, &transfer);
}

static bool has_attachment(const struct mapping *mapping, const struct section *host) {
  struct range rest = range_of(host->lowest, host->extent);
  for (const struct range *pointer; (pointer = range_find(&mapping->attachments, rest));) {
    const struct section attached =
        section_without_gaps((const void *)pointer->start, pointer->end - pointer->start);
    if (sections_overlap(host, &attached)) return true;
    rest.start = pointer->end;
  }
  return false;
}

static c_acc_status copy_section(struct transfer transfer, const struct section *host) {
  if (has_attachment(transfer.mapping, host)) return for_each_piece(transfer, host, copy_piece);
  struct section on_device = *host;
  on_device.start = mapping_address(transfer.mapping, host->start);
  on_device.lowest = mapping_address(transfer.mapping, host->lowest);
  const bool is_in = transfer.direction == C_ACC_TO_DEVICE;
  TRY(copy_submit_sections(transfer.direction, is_in ? &on_device : host, is_in ? host : &on_device,
                           transfer.stream));
  return transfer.mapping->snapshot ? for_each_piece(transfer, host, note_piece) : C_ACC_SUCCESS;
}

static c_acc_status transfer_section(struct transfer transfer, const struct section *host) {
  TRY(check_host_is_live(transfer.mapping));
  TRY(copy_section(transfer, host));
  return finish(transfer.stream);
}

/* With a section, the request is the range that holds it. */
static c_acc_status update(c_acc_direction direction, struct request request,
                           const struct section *section, c_acc_stream stream) {
  struct stream *on = NULL;
  struct mapping *mapping = NULL;
  TRY(request_check(request));
  TRY(stream_get(stream, &on));
  if (!request.bytes) return C_ACC_SUCCESS;
  TRY(table_hold(table_of(on->device), request, HOLD_SHARED, &mapping));
  if (!mapping) return refuse_absent(on->device, request);
  const c_acc_status status =
      section ? transfer_section((struct transfer){mapping, direction, on, 0}, section)
              : mapping_transfer(mapping, direction, request, on);
  table_let_go(table_of(on->device), mapping);
  return status;
}

static c_acc_status update_strided(c_acc_direction direction, const void *host,
                                   const c_acc_section *given, c_acc_stream stream) {
  struct section section;
  TRY(section_read("section", host, given, &section));
  return update(direction, (struct request){section.lowest, section.extent, NULL}, &section,
                stream);
}

c_acc_status c_acc_update_device(const void *host, size_t bytes, c_acc_stream stream) {
  ENTER();
  return update(C_ACC_TO_DEVICE, (struct request){host, bytes, NULL}, NULL, stream);
}

c_acc_status c_acc_update_host(void *host, size_t bytes, c_acc_stream stream) {
  ENTER();
  return update(C_ACC_TO_HOST, (struct request){host, bytes, NULL}, NULL, stream);
}

c_acc_status c_acc_update_device_strided(const void *host, const c_acc_section *section,
                                         c_acc_stream stream) {
  ENTER();
  return update_strided(C_ACC_TO_DEVICE, host, section, stream);
}

c_acc_status c_acc_update_host_strided(void *host, const c_acc_section *section,
                                       c_acc_stream stream) {
  ENTER();
  return update_strided(C_ACC_TO_HOST, host, section, stream);
}
