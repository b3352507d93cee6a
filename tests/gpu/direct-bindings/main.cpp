// The C++ bindings: a page is written, filled and launched, and then the kernel runs on the whole buffer.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <numeric>
#include <vector>

#include "device.h"

constexpr size_t kWords = 2048, kPage = 256, kWord = sizeof(cl_int);

static const char *const kSource = R"(
__kernel void grow(__global int *words, int by)
{
    ((__global int4 *)words)[get_global_id(0)] = ((__global int4 *)words)[get_global_id(0)] * 3 + by;
}
)";

static void run(std::vector<cl_int> &words, size_t first)
{
    cl::Device device(first_device());
    cl::Context context(device);
    cl::CommandQueue queue(context, device);
    cl::Kernel kernel(cl::Program(context, kSource, true), "grow");
    cl::Buffer book(resident_buffer(context(), queue(), words.data(), kWords * kWord));
    {
        const cl_int title = -7;
        cl_buffer_region region{first * kWord, kPage * kWord};
        cl::Buffer page = book.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
        queue.enqueueWriteBuffer(page, CL_TRUE, 0, kWord, &title);
        queue.enqueueFillBuffer(page, cl_int{9}, kWord, 2 * kWord);
        kernel.setArg(0, page);
        kernel.setArg(1, 1);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(kPage / 4));
    }
    kernel.setArg(0, book);
    kernel.setArg(1, 2);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(kWords / 4));
    queue.enqueueReadBuffer(book, CL_TRUE, 0, kWords * kWord, words.data());
}

int main(int argc, char **argv)
try {
    size_t first = start_element(argc, argv);
    std::vector<cl_int> words(kWords);
    std::iota(words.begin(), words.end(), 100);
    std::vector<cl_int> wanted = words;
    wanted[first] = -7;
    wanted[first + 1] = wanted[first + 2] = 9;
    for (size_t i = 0; i < kWords; i++)
        wanted[i] = (i >= first && i < first + kPage ? wanted[i] * 3 + 1 : wanted[i]) * 3 + 2;

    run(words, first);
    return verdict(words.data(), wanted.data(), kWords * kWord);
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
