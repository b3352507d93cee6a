#define CL_HPP_TARGET_OPENCL_VERSION 200
#include <CL/opencl.hpp>

static cl::Kernel kernel;

static void launch()
{
    cl::CommandQueue::getDefault().enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(64));
}

static int right()
{
    cl::coarse_svm_vector<int> values(64, 1), others(64, 2);
    values[0] = 3;
    cl::unmapSVM(values);
    others[0] = 4;
    kernel.setArg(0, values);
    launch();
    cl::mapSVM(values);
    return values[0];
}

static void still_mapped()
{
    cl::coarse_svm_vector<int> values(64, 1);
    kernel.setArg(0, values);
    launch();
    cl::finish();
}

static int not_mapped_again()
{
    cl::coarse_svm_vector<int> values(64, 1);
    cl::unmapSVM(values);
    kernel.setArg(0, values);
    launch();
    cl::finish();
    return values[0];
}

static void freed_early()
{
    {
        cl::fine_svm_vector<int> values(64, 1);
        kernel.setArg(0, values);
        launch();
    }
    cl::finish();
}

int main()
{
    cl::Program program("kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }", true);
    kernel = cl::Kernel(program, "twice");
    still_mapped();
    freed_early();
    return right() + not_mapped_again();
}
