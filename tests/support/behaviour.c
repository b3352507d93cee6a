/* What views do where a real sub-buffer offers no comparison: kernel arguments, fall-backs and lifetime.
 * Every view here comes from another shared library, which has its own copy of the header. */
#include "other_library.h"

/* Stands for an extension whose answer depends on where an object starts. */
enum { MEM_DEVICE_ADDRESS = 0x5001 };

static cl_int query_with_extension(cl_mem buffer, cl_mem_info name, size_t room, void *value, size_t *size_ret)
{
    return clGetMemObjectInfo(buffer, name == MEM_DEVICE_ADDRESS ? CL_MEM_OFFSET : name, room, value, size_ret);
}

/* Stands for a driver that ties a mapping to its object. Views are mapped through `parent` alone. */
static cl_int unmap_strictly(cl_command_queue queue, cl_mem buffer, void *mapped, cl_uint waits,
                             const cl_event *wait_list, cl_event *event)
{
    cl_mem whole = NULL;
    clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof whole, &whole, NULL);
    return whole ? CL_INVALID_VALUE : clEnqueueUnmapMemObject(queue, buffer, mapped, waits, wait_list, event);
}

#define clEnqueueUnmapMemObject unmap_strictly
#define clGetMemObjectInfo query_with_extension
#include "clmigrate_view.h"
#include "fixture.h"

static struct fixture device;
static cl_mem parent;

static void test_offsets_are_set_and_cleared(void)
{
    cl_kernel add = clCreateKernel(device.program, "add", NULL);
    cl_mem view = other_library_view(parent, 3, 2);
    cl_ulong odd = 1001;
    cl_uint count = 0;
    OK(clmSetKernelArg(add, 0, sizeof view, &view));
    OK(clmSetKernelArg(add, 1, sizeof odd, &odd));
    launch(&device, add, 2);
    OK(clmSetKernelArg(add, 0, sizeof parent, &parent));
    launch(&device, add, 1);
    for (size_t i = 0; i < 6; i++)
        EXPECT(word_at(&device, parent, i), i == 0 || i == 3 || i == 4 ? i + odd : i);
    OK(clmSetKernelArg(add, 0, sizeof(cl_mem), NULL));
    OK(clmGetKernelInfo(add, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    EXPECT(count, 2);
    OK(clmReleaseMemObject(view));

    cl_buffer_region between_words = {2, 8};
    view = clmCreateView(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &between_words, NULL);
    EXPECT(clmSetKernelArg(add, 0, sizeof view, &view), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    OK(clmReleaseMemObject(view));
    OK(clReleaseKernel(add));
}

static void test_parameters_without_a_slot_get_sub_buffers(void)
{
    cl_kernel look_up = clCreateKernel(device.program, "look_up", NULL);
    cl_kernel old = clCreateKernel(device.program, "old", NULL);
    cl_kernel unseen = clCreateKernel(device.program, "unseen", NULL);
    cl_mem table = other_library_view(parent, ALIGNED / 4, 4), output = counting_buffer(&device, 0);
    OK(clmSetKernelArg(look_up, 0, sizeof output, &output));
    OK(clmSetKernelArg(look_up, 1, sizeof table, &table));
    launch(&device, look_up, 4);
    EXPECT(word_at(&device, output, 3), ALIGNED / 4 + 3);
    OK(clmSetKernelArg(old, 0, sizeof table, &table));
    launch(&device, old, 1);
    OK(clmSetKernelArg(unseen, 0, sizeof table, &table));
    launch(&device, unseen, 1);
    EXPECT(word_at(&device, parent, ALIGNED / 4), 7 + 2);
    OK(clmReleaseMemObject(table));
    OK(clmReleaseMemObject(output));
    OK(clReleaseKernel(look_up));
    OK(clReleaseKernel(old));
    OK(clReleaseKernel(unseen));
}

static cl_mem guarded_slice(cl_mem whole, size_t first, size_t words, cl_int *status)
{
    cl_buffer_region region = {first * sizeof(cl_uint), words * sizeof(cl_uint)};
    return clmCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
}

/* No twin but the two creations is called, as in code that the analysis missed. */
static void test_guarded_slices_need_no_twins_where_the_driver_accepts_them(void)
{
    const cl_ulong amount = 5;
    cl_kernel all[4], add = clmCreateKernel(device.program, "add", NULL);
    cl_mem whole = counting_buffer(&device, 0), part = guarded_slice(whole, ALIGNED / 4, 2, NULL);
    OK(clSetKernelArg(add, 0, sizeof part, &part));
    OK(clSetKernelArg(add, 1, sizeof amount, &amount));
    launch(&device, add, 1);
    OK(clmCreateKernelsInProgram(device.program, 4, all, NULL));
    for (size_t i = 0; i < 4; i++) {
        char name[16];
        OK(clGetKernelInfo(all[i], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
        if (strcmp(name, "add") == 0) {
            OK(clSetKernelArg(all[i], 0, sizeof part, &part));
            OK(clSetKernelArg(all[i], 1, sizeof amount, &amount));
            launch(&device, all[i], 1);
        }
        OK(clReleaseKernel(all[i]));
    }
    EXPECT(word_at(&device, whole, ALIGNED / 4), ALIGNED / 4 + 2 * amount);
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(whole));
    OK(clReleaseKernel(add));
}

static void test_refused_origins_keep_their_error_where_a_view_cannot_serve(void)
{
    cl_int status;
    cl_kernel unseen = clmCreateKernel(device.program, "unseen", NULL);
    cl_mem view = guarded_slice(parent, 3, 2, &status);
    OK(status);
    EXPECT(clm_view_of(view) != NULL, 1);
    EXPECT(clmSetKernelArg(unseen, 0, sizeof view, &view), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    EXPECT(clmIsRefused(view), 1);
    EXPECT(clmIsRefused(parent), 0);
    EXPECT(guarded_slice(view, 0, 1, &status), NULL);
    EXPECT(status, CL_INVALID_MEM_OBJECT);
    EXPECT(guarded_slice(parent, WORDS - 1, 2, &status), NULL);
    EXPECT(status, CL_INVALID_VALUE);
    OK(clmReleaseMemObject(view));
    OK(clReleaseKernel(unseen));
}

static void test_a_number_that_looks_like_a_view_stays_a_number(void)
{
    cl_kernel add = clCreateKernel(device.program, "add", NULL);
    cl_mem whole = counting_buffer(&device, 0), view = other_library_view(whole, 1, 1);
    const cl_ulong number = 0x7f0000100001;
    OK(clmSetKernelArg(add, 0, sizeof view, &view));
    OK(clmSetKernelArg(add, 1, sizeof number, &number));
    launch(&device, add, 1);
    EXPECT(word_at(&device, whole, 1), 1 + (cl_uint)number);
    OK(clmReleaseMemObject(view));
    OK(clReleaseMemObject(whole));
    OK(clReleaseKernel(add));
}

/* The table takes argument 0 of `moved` for a buffer. */
static void test_a_stale_table_does_not_make_a_number_a_view(void)
{
    const char *text = "__kernel void moved(ulong n, __global uint *words, ulong offset) { *words = (uint)n; }";
    cl_program program = clCreateProgramWithSource(device.context, 1, &text, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel moved = clCreateKernel(program, "moved", NULL);
    cl_mem whole = counting_buffer(&device, 0), view = other_library_view(whole, ALIGNED / 4, 1);
    const cl_ulong number = 0x7f0000100001;
    OK(clmSetKernelArg(moved, 0, sizeof number, &number));
    OK(clmSetKernelArg(moved, 1, sizeof view, &view));
    launch(&device, moved, 1);
    EXPECT(word_at(&device, whole, ALIGNED / 4), (cl_uint)number);
    OK(clmReleaseMemObject(view));
    OK(clReleaseMemObject(whole));
    OK(clReleaseKernel(moved));
    OK(clReleaseProgram(program));
}

static void test_a_view_from_a_library_with_its_own_list(void)
{
    cl_kernel add = clCreateKernel(device.program, "add", NULL);
    cl_mem whole = counting_buffer(&device, 0), view = other_library_view(whole, 1, 1);
    const cl_ulong amount = 5;
    clm_delist(clm_view_of(view));
    OK(clmSetKernelArg(add, 0, sizeof view, &view));
    OK(clm_enlist(clm_view_of(view)));
    OK(clmSetKernelArg(add, 1, sizeof amount, &amount));
    launch(&device, add, 1);
    EXPECT(word_at(&device, whole, 1), 1 + amount);
    OK(clmReleaseMemObject(view));
    OK(clReleaseMemObject(whole));
    OK(clReleaseKernel(add));
}

static void test_the_driver_judges_an_unmap_through_a_sibling(void)
{
    cl_mem views[] = {other_library_view(parent, ALIGNED / 4, 4), other_library_view(parent, 3, 4)};
    void *mapped[2];
    for (size_t i = 0; i < 2; i++)
        mapped[i] = clmEnqueueMapBuffer(device.queue, views[i], CL_TRUE, CL_MAP_READ, 0, 16, 0, NULL, NULL, NULL);
    for (size_t i = 0; i < 2; i++)
        EXPECT(clmEnqueueUnmapMemObject(device.queue, views[i], mapped[1 - i], 0, NULL, NULL), CL_INVALID_VALUE);
    for (size_t i = 0; i < 2; i++) {
        OK(clmEnqueueUnmapMemObject(device.queue, views[i], mapped[i], 0, NULL, NULL));
        OK(clmReleaseMemObject(views[i]));
    }
}

static void test_box_copies_may_interleave_but_not_overlap(void)
{
    cl_mem whole = counting_buffer(&device, 0);
    cl_mem from = other_library_view(whole, 101, 32), to = other_library_view(whole, 103, 32);
    const size_t corner[3] = {0, 0, 0}, beside[3] = {8, 0, 0}, in_whole[3] = {12, 20, 0}, region[3] = {8, 2, 1};
    EXPECT(clmEnqueueCopyBufferRect(device.queue, from, to, corner, corner, region, 20, 0, 12, 0, 0, NULL, NULL),
           CL_MEM_COPY_OVERLAP);
    EXPECT(clmEnqueueCopyBufferRect(device.queue, whole, to, in_whole, corner, region, 20, 0, 12, 0, 0, NULL, NULL),
           CL_MEM_COPY_OVERLAP);
    OK(clmEnqueueCopyBufferRect(device.queue, from, to, corner, corner, region, 20, 0, 24, 0, 0, NULL, NULL));
    EXPECT(word_at(&device, whole, 109), 106);
    /* In the parent, the rows of the target run past the pitch. */
    OK(clmEnqueueCopyBufferRect(device.queue, from, from, corner, beside, region, 16, 0, 16, 0, 0, NULL, NULL));
    EXPECT(word_at(&device, whole, 107), 105);
    OK(clmReleaseMemObject(from));
    OK(clmReleaseMemObject(to));
    OK(clReleaseMemObject(whole));
}

static void test_box_copy_between_different_pitches(void)
{
    cl_mem from = other_library_view(parent, 101, 16), to = other_library_view(parent, 201, 6);
    const size_t corner[3] = {0, 0, 0}, region[3] = {8, 2, 1}, too_tall[3] = {8, 3, 1};
    OK(clmEnqueueCopyBufferRect(device.queue, from, to, corner, corner, region, 20, 0, 12, 0, 0, NULL, NULL));
    EXPECT(word_at(&device, parent, 202), 102);
    EXPECT(word_at(&device, parent, 203), 203);
    EXPECT(word_at(&device, parent, 204), 106);
    EXPECT(clmEnqueueCopyBufferRect(device.queue, from, to, corner, corner, too_tall, 20, 0, 12, 0, 0, NULL, NULL),
           CL_INVALID_VALUE);
    EXPECT(clmEnqueueCopyBuffer(device.queue, from, to, 0, 4, 24, 0, NULL, NULL), CL_INVALID_VALUE);
    const cl_mem both[] = {from, to};
    OK(clmEnqueueMigrateMemObjects(device.queue, 2, both, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL));
    EXPECT(word_at(&device, parent, 150), 150);
    OK(clmReleaseMemObject(from));
    OK(clmReleaseMemObject(to));
}

static void test_box_copy_between_neighbours(void)
{
    const size_t corner[3] = {0, 0, 0}, region[3] = {32, 2, 1};
    for (size_t first = 512; first < 520; first++) {
        cl_mem whole = counting_buffer(&device, 0);
        cl_mem from = other_library_view(whole, first, 16), to = other_library_view(whole, first + 16, 16);
        OK(clmEnqueueCopyBufferRect(device.queue, from, to, corner, corner, region, 32, 0, 32, 0, 0, NULL, NULL));
        for (size_t i = first + 15; i <= first + 32; i++)
            EXPECT(word_at(&device, whole, i), i >= first + 16 && i < first + 32 ? i - 16 : i);
        OK(clmReleaseMemObject(from));
        OK(clmReleaseMemObject(to));
        OK(clReleaseMemObject(whole));
    }
}

static void test_image_copies(void)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2};
    const size_t corner[3] = {0, 0, 0}, region[3] = {2, 2, 1};
    cl_mem image = clmCreateImage(device.context, 0, &format, &description, NULL, NULL);
    cl_mem from = other_library_view(parent, 301, 4), to = other_library_view(parent, 401, 4);
    OK(clmEnqueueCopyBufferToImage(device.queue, from, image, 0, corner, region, 0, NULL, NULL));
    OK(clmEnqueueCopyImageToBuffer(device.queue, image, to, corner, region, 0, 0, NULL, NULL));
    EXPECT(clmEnqueueCopyImageToBuffer(device.queue, image, to, corner, region, 4, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(word_at(&device, parent, 404), 304);
    OK(clmReleaseMemObject(from));
    OK(clmReleaseMemObject(to));
    OK(clmReleaseMemObject(image));
}

static void test_library_arguments(void)
{
    cl_mem view = other_library_view(parent, ALIGNED / 4, 8);
    EXPECT(clmBase(view, 4), parent);
    EXPECT(clmOffset(view, 4), ALIGNED / 4);
    EXPECT(clmBase(parent, 4), parent);
    EXPECT(clmOffset(parent, 4), 0);
    /* No whole number of 12-byte elements leads to this view. */
    EXPECT(clmOffset(view, 12), 0);
    EXPECT(word_at(&device, clmBase(view, 12), 0), word_at(&device, parent, ALIGNED / 4));
    EXPECT(clmFit(view, 1, 4, clmSignedVector(3, -3)), view);
    EXPECT(clmFit(view, 2, 4, clmSignedVector(3, -3)), clmRealBuffer(view));
    EXPECT(clmFit(view, 1, 4, clmVector(3, (size_t)-3)), clmRealBuffer(view));
    /* The numbers of clBLAS. */
    EXPECT(CLM_MATRIX(0, 0, 2, 3, 10), 13);
    EXPECT(CLM_MATRIX(1, 0, 2, 3, 10), 22);
    EXPECT(CLM_MATRIX(1, 2, 2, 3, 10), 13);
    OK(clmReleaseMemObject(view));
}

static void test_sums_do_not_wrap(void)
{
    cl_int status;
    cl_uint word;
    cl_buffer_region huge = {ALIGNED, (size_t)-ALIGNED};
    EXPECT(clmCreateView(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &huge, &status), NULL);
    EXPECT(status, CL_INVALID_VALUE);
    cl_mem view = other_library_view(parent, 4, 4);
    const size_t corner[3] = {0, 0, 0}, far[3] = {0, (size_t)-1 / 4 + 1, 0}, region[3] = {4, 1, 1};
    EXPECT(clmEnqueueReadBuffer(device.queue, view, CL_TRUE, (size_t)-4, 4, &word, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT(clmEnqueueReadBufferRect(device.queue, view, CL_TRUE, far, corner, region, 4, 0, 0, 0, &word, 0, NULL, NULL),
           CL_INVALID_VALUE);
    OK(clmReleaseMemObject(view));
}

static void test_view_holds_its_parent(void)
{
    static cl_uint words[WORDS];
    cl_uint references = 0, *host = NULL;
    cl_mem pool = clCreateBuffer(device.context, CL_MEM_USE_HOST_PTR, sizeof words, words, NULL);
    cl_mem view = other_library_view(pool, 5, 1);
    OK(clmGetMemObjectInfo(view, CL_MEM_HOST_PTR, sizeof host, (void *)&host, NULL));
    EXPECT(host, words + 5);
    OK(clmRetainMemObject(view));
    for (cl_uint left = 2; left > 0; left--) {
        OK(clmReleaseMemObject(view));
        OK(clGetMemObjectInfo(pool, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL));
        EXPECT(references, left);
    }
    OK(clReleaseMemObject(pool));
}

static void test_an_extension_never_answers_for_the_parent(void)
{
    size_t address = 0;
    cl_mem aligned = other_library_view(parent, ALIGNED / 4, 4), odd = other_library_view(parent, 3, 4);
    OK(clmGetMemObjectInfo(aligned, MEM_DEVICE_ADDRESS, sizeof address, &address, NULL));
    EXPECT(address, ALIGNED);
    EXPECT(clmGetMemObjectInfo(odd, MEM_DEVICE_ADDRESS, sizeof address, &address, NULL),
           CL_MISALIGNED_SUB_BUFFER_OFFSET);
    EXPECT(clmGetMemObjectInfo(odd, 0, sizeof address, &address, NULL), CL_INVALID_VALUE);
    OK(clmReleaseMemObject(aligned));
    OK(clmReleaseMemObject(odd));
}

static void test_two_devices_get_sub_buffers(void)
{
    struct fixture pair = open_fixture(2);
    cl_mem shared = counting_buffer(&pair, 0), part = other_library_view(shared, ALIGNED / 4, 4);
    EXPECT(word_at(&pair, part, 1), ALIGNED / 4 + 1);
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(shared));
    close_fixture(&pair);
}

int main(void)
{
    device = open_fixture(1);
    parent = counting_buffer(&device, 0);
    test_offsets_are_set_and_cleared();
    test_parameters_without_a_slot_get_sub_buffers();
    test_guarded_slices_need_no_twins_where_the_driver_accepts_them();
    test_refused_origins_keep_their_error_where_a_view_cannot_serve();
    test_a_number_that_looks_like_a_view_stays_a_number();
    test_a_stale_table_does_not_make_a_number_a_view();
    test_a_view_from_a_library_with_its_own_list();
    test_the_driver_judges_an_unmap_through_a_sibling();
    test_box_copies_may_interleave_but_not_overlap();
    test_box_copy_between_different_pitches();
    test_box_copy_between_neighbours();
    test_image_copies();
    test_library_arguments();
    test_sums_do_not_wrap();
    test_view_holds_its_parent();
    test_an_extension_never_answers_for_the_parent();
    test_two_devices_get_sub_buffers();
    OK(clReleaseMemObject(parent));
    close_fixture(&device);
    return 0;
}
