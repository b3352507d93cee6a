/* clm::View and the functions that go with it, in a program that uses the C++ bindings. */
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#include <CL/opencl.hpp>

#include "clmigrate_view.h"
#include "fixture.h"

static_assert(!std::is_constructible<cl::Buffer, clm::View>::value, "a view must never enter a cl::Buffer");

static clm::View slice(const clm::View &parent, size_t first, size_t words)
{
    cl_buffer_region region{first * sizeof(cl_uint), words * sizeof(cl_uint)};
    return clm::createView(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static void test_kernels(const fixture &device, cl::CommandQueue &queue, const cl::Buffer &parent)
{
    clm::KernelFunctor<cl::Buffer, cl_ulong> add(cl::Program(device.program, true), "add");
    std::vector<clm::View> parts{slice(parent, 1, 1), parent};
    for (const clm::View &part : parts)
        add(cl::EnqueueArgs(queue, cl::NDRange(1)), part, 11).wait();
    clm::setArg(add.getKernel(), 0, slice(parent, 3, 1));
    clm::setArg(add.getKernel(), 1, cl_ulong{5});
    launch(&device, add.getKernel()(), 1);
    const cl_uint want[] = {11, 12, 2, 8};
    for (size_t i = 0; i < 4; i++)
        EXPECT(word_at(&device, parent(), i), want[i]);
}

static void test_commands(const fixture &device, const cl::CommandQueue &queue, const cl::Buffer &parent)
{
    clm::View from = slice(parent, 101, 4), to = slice(parent, 201, 4);
    std::vector<cl_uint> words{1, 2, 3, 4};
    std::vector<cl::Event> filled(1);
    clm::copy(queue, words.begin(), words.end(), from);
    clm::enqueueFillBuffer(queue, from, cl_uint{9}, 4, 4, nullptr, filled.data());
    clm::enqueueCopyBuffer(queue, from, to, 0, 0, 12, &filled);
    void *mapped = clm::enqueueMapBuffer(queue, to, CL_TRUE, CL_MAP_WRITE, 0, 4);
    *static_cast<cl_uint *>(mapped) = 6;
    clm::enqueueUnmapMemObject(queue, to, mapped);
    clm::enqueueMigrateMemObjects(queue, {from, to}, 0);
    clm::copy(queue, to, words.begin(), words.end());
    EXPECT(words == std::vector<cl_uint>({6, 9, 3, 204}), true);
    EXPECT(word_at(&device, parent(), 201), 6);
    EXPECT(to.getInfo<CL_MEM_SIZE>(), 16);
    EXPECT(to.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), parent());
}

static void test_errors_are_thrown(const cl::Context &context)
{
    std::vector<cl_uint> words(4);
    cl_int status = CL_SUCCESS;
    EXPECT(clm::View(context, words.begin(), words.end(), false).getInfo<CL_MEM_SIZE>(), 16);
    try {
        slice(clm::View(context, CL_MEM_READ_WRITE, 16), 1, 4);
    } catch (const cl::Error &error) {
        status = error.err();
    }
    EXPECT(status, CL_INVALID_VALUE);
}

static void test_guarded_slices(const fixture &device, const cl::Buffer &parent)
{
    cl_buffer_region aligned{ALIGNED, 4}, odd{ALIGNED + 4, 4};
    cl::Kernel add = clm::createKernel(cl::Program(device.program, true), "add");
    cl::Buffer real = clm::realBuffer(clm::createSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &aligned));
    add.setArg(0, real);
    add.setArg(1, cl_ulong{2});
    launch(&device, add(), 1);
    EXPECT(word_at(&device, parent(), ALIGNED / 4), ALIGNED / 4 + 2);
    cl_int status = CL_SUCCESS;
    clm::View view = clm::createSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &odd);
    try {
        clm::realBuffer(view);
    } catch (const cl::Error &error) {
        status = error.err();
    }
    EXPECT(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
}

int main()
{
    fixture device = open_fixture(1);
    try {
        cl::CommandQueue queue(device.queue, true);
        cl::Buffer parent(counting_buffer(&device, 0));
        test_kernels(device, queue, parent);
        test_commands(device, queue, parent);
        test_guarded_slices(device, parent);
        test_errors_are_thrown(cl::Context(device.context, true));
    } catch (const std::exception &error) {
        fprintf(stderr, "%s failed\n", error.what());
        return 1;
    }
    close_fixture(&device);
    return 0;
}
