/* Reads, writes, copies and fills: one row each, which says what the command reads and writes. */
#include "intercept/enqueue.h"

/* clang-format off */
#define READS(memory) {.object = (memory), .access = ACCESS_READ}
#define WRITES(memory) {.object = (memory), .access = ACCESS_WRITE}
#define READS_AT(address, bytes) {.pointer = (address), .access = ACCESS_READ, .size = (bytes)}
#define WRITES_AT(address, bytes) {.pointer = (address), .access = ACCESS_WRITE, .size = (bytes)}
#define READS_HOST(address, bytes) {.pointer = (address), .access = ACCESS_READ, .size = (bytes), .as_host = true}
#define WRITES_HOST(address, bytes) {.pointer = (address), .access = ACCESS_WRITE, .size = (bytes), .as_host = true}
/* clang-format on */

INTERCEPT_ENQUEUE(clEnqueueReadBuffer,
                  (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *host,
                   WAITING),
                  (queue, buffer, blocking, offset, size, host, WAITED), .blocking = blocking, .bytes = size,
                  .offsets[0] = offset, USING(READS(buffer), WRITES_HOST(host, size)))

INTERCEPT_ENQUEUE(clEnqueueWriteBuffer,
                  (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                   const void *host, WAITING),
                  (queue, buffer, blocking, offset, size, host, WAITED), .blocking = blocking, .bytes = size,
                  .offsets[0] = offset, USING(WRITES(buffer), READS_HOST(host, size)))

INTERCEPT_ENQUEUE(clEnqueueCopyBuffer,
                  (cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to, size_t size, WAITING),
                  (queue, source, target, from, to, size, WAITED), .bytes = size, .offsets[0] = from, .offsets[1] = to,
                  USING(READS(source), WRITES(target)))

INTERCEPT_ENQUEUE(clEnqueueFillBuffer,
                  (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset,
                   size_t size, WAITING),
                  (queue, buffer, pattern, pattern_size, offset, size, WAITED), .bytes = size, .offsets[0] = offset,
                  USING(WRITES(buffer)))

INTERCEPT_ENQUEUE(clEnqueueReadBufferRect,
                  (cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *from, const size_t *to,
                   const size_t *region, size_t row, size_t slice, size_t host_row, size_t host_slice, void *host,
                   WAITING),
                  (queue, buffer, blocking, from, to, region, row, slice, host_row, host_slice, host, WAITED),
                  .blocking = blocking, USING(READS(buffer), WRITES_HOST(host, 1)))

INTERCEPT_ENQUEUE(clEnqueueWriteBufferRect,
                  (cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *to, const size_t *from,
                   const size_t *region, size_t row, size_t slice, size_t host_row, size_t host_slice, const void *host,
                   WAITING),
                  (queue, buffer, blocking, to, from, region, row, slice, host_row, host_slice, host, WAITED),
                  .blocking = blocking, USING(WRITES(buffer), READS_HOST(host, 1)))

INTERCEPT_ENQUEUE(clEnqueueCopyBufferRect,
                  (cl_command_queue queue, cl_mem source, cl_mem target, const size_t *from, const size_t *to,
                   const size_t *region, size_t from_row, size_t from_slice, size_t to_row, size_t to_slice, WAITING),
                  (queue, source, target, from, to, region, from_row, from_slice, to_row, to_slice, WAITED),
                  USING(READS(source), WRITES(target)))

INTERCEPT_ENQUEUE(clEnqueueReadImage,
                  (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region,
                   size_t row, size_t slice, void *host, WAITING),
                  (queue, image, blocking, origin, region, row, slice, host, WAITED), .blocking = blocking,
                  USING(READS(image), WRITES_HOST(host, 1)))

INTERCEPT_ENQUEUE(clEnqueueWriteImage,
                  (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region,
                   size_t row, size_t slice, const void *host, WAITING),
                  (queue, image, blocking, origin, region, row, slice, host, WAITED), .blocking = blocking,
                  USING(WRITES(image), READS_HOST(host, 1)))

INTERCEPT_ENQUEUE(clEnqueueCopyImage,
                  (cl_command_queue queue, cl_mem source, cl_mem target, const size_t *from, const size_t *to,
                   const size_t *region, WAITING),
                  (queue, source, target, from, to, region, WAITED), USING(READS(source), WRITES(target)))

INTERCEPT_ENQUEUE(clEnqueueFillImage,
                  (cl_command_queue queue, cl_mem image, const void *color, const size_t *origin, const size_t *region,
                   WAITING),
                  (queue, image, color, origin, region, WAITED), USING(WRITES(image)))

INTERCEPT_ENQUEUE(clEnqueueCopyImageToBuffer,
                  (cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region,
                   size_t offset, WAITING),
                  (queue, image, buffer, origin, region, offset, WAITED), USING(READS(image), WRITES(buffer)))

INTERCEPT_ENQUEUE(clEnqueueCopyBufferToImage,
                  (cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset, const size_t *origin,
                   const size_t *region, WAITING),
                  (queue, buffer, image, offset, origin, region, WAITED), USING(READS(buffer), WRITES(image)))

INTERCEPT_ENQUEUE(clEnqueueMigrateMemObjects,
                  (cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_mem_migration_flags flags, WAITING),
                  (queue, count, buffers, flags, WAITED), .buffers = buffers, .buffer_count = count)

INTERCEPT_ENQUEUE(clEnqueueSVMMemcpy,
                  (cl_command_queue queue, cl_bool blocking, void *target, const void *source, size_t size, WAITING),
                  (queue, blocking, target, source, size, WAITED), .blocking = blocking,
                  USING(READS_AT(source, size), WRITES_AT(target, size)))

INTERCEPT_ENQUEUE(clEnqueueSVMMemFill,
                  (cl_command_queue queue, void *target, const void *pattern, size_t pattern_size, size_t size,
                   WAITING),
                  (queue, target, pattern, pattern_size, size, WAITED), USING(WRITES_AT(target, size)))

INTERCEPT_ENQUEUE(clEnqueueSVMMigrateMem,
                  (cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
                   cl_mem_migration_flags flags, WAITING),
                  (queue, count, pointers, sizes, flags, WAITED), .blocking = false)
