"""The trees that the speed benchmark runs on. Each module launches its own kernel on a sub-buffer per tile."""

from pathlib import Path

KERNEL = """\
__kernel void stage_@(__global float *data, float gain)
{
    size_t i = get_global_id(0);
    data[i] = data[i] * gain + @.0f;
}
"""

CXX_HEADER = """\
#pragma once
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string>

struct Device {
    cl::Context context;
    cl::CommandQueue queue;
};
"""

CXX_MODULE = """\
#include "device.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>
#include <vector>

static cl::Kernel build(const Device &device)
{
    std::ifstream file("kernels/stage_@.cl");
    std::stringstream text;
    text << file.rdbuf();
    cl::Program program(device.context, text.str(), true);
    return cl::Kernel(program, "stage_@");
}

float stage_@(Device &device, std::vector<float> &samples, size_t tile)
{
    cl::Kernel kernel = build(device);
    size_t bytes = samples.size() * sizeof(float);
    cl::Buffer data(device.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, samples.data());
    for (size_t first = 0; first + tile <= samples.size(); first += tile) {
        cl_buffer_region region = {first * sizeof(float), tile * sizeof(float)};
        cl::Buffer part = data.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
        kernel.setArg(0, part);
        kernel.setArg(1, 0.5f);
        device.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(tile));
    }
    device.queue.enqueueReadBuffer(data, CL_TRUE, 0, bytes, samples.data());
    float peak = *std::max_element(samples.begin(), samples.end());
    std::cout << "stage @: " << peak << '\\n';
    return peak;
}
"""

CXX_MAIN = """\
#include "device.hpp"

#include <vector>

{declarations}
int main()
{{
    cl::Context context(CL_DEVICE_TYPE_ALL);
    Device device{{context, cl::CommandQueue(context)}};
    std::vector<float> samples(4096, 1.0f);
{calls}}}
"""

PLAIN_FUNCTION = """\
/* Adds up every @th of the values. */
long sum_@(const int *values, size_t count)
{
    long total = 0;
    for (size_t i = 0; i < count; i += @)
        total += values[i];
    return total;
}

"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def opencl_tree(root: Path, modules: int) -> Path:
    """One C++ program: a header that includes the bindings, a main, and a host file and a kernel for each module."""
    write(root / "src/device.hpp", CXX_HEADER)
    for number in range(modules):
        write(root / f"src/stage_{number}.cpp", CXX_MODULE.replace("@", str(number)))
        write(root / f"kernels/stage_{number}.cl", KERNEL.replace("@", str(number)))
    declarations = "".join(f"float stage_{n}(Device &, std::vector<float> &, size_t);\n" for n in range(modules))
    calls = "".join(f"    stage_{n}(device, samples, 100);\n" for n in range(modules))
    write(root / "src/main.cpp", CXX_MAIN.format(declarations=declarations, calls=calls))
    return root


def plain_tree(root: Path, files: int) -> Path:
    """C files of about 8 KB with no OpenCL, a hundred to a folder."""
    text = "#include <stddef.h>\n\n" + "".join(PLAIN_FUNCTION.replace("@", str(n)) for n in range(1, 41))
    for number in range(files):
        write(root / f"part_{number // 100}/file_{number}.c", text)
    return root
