#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <iostream>
#include <numeric>
#include <vector>

#include "setup.h"

#include "clmigrate_view.h"

constexpr size_t kSamples = 2048, kFrames = 224, kChannels = 4, kBytes = kSamples * sizeof(cl_int);

class Mixer {
public:
    Mixer(const cl::Context &context, std::vector<cl_int> &samples, size_t first)
        : queue_(context), amplify_(cl::Program(build_file(context(), "amplify.cl", "")), "amplify"),
          tape_(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, kBytes, samples.data())
    {
        for (size_t c = 0; c < kChannels; c++) {
            cl_buffer_region region{(first + c * kFrames) * sizeof(cl_int), kFrames * sizeof(cl_int)};
            channels_.push_back(clm::createView(tape_, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region));
        }
    }

    // Replaces a channel's first sample with a click.
    void mark(size_t c, cl_int click) { clm::enqueueWriteBuffer(queue_, channels_[c], CL_TRUE, 0, sizeof click,
                                                                &click); }
    void gain(size_t c, cl_int by) { amplify_(cl::EnqueueArgs(queue_, cl::NDRange(kFrames)), channels_[c], by); }
    void master(cl_int by) { amplify_(cl::EnqueueArgs(queue_, cl::NDRange(kSamples)), tape_, by); }
    void play(std::vector<cl_int> &samples) { queue_.enqueueReadBuffer(tape_, CL_TRUE, 0, kBytes, samples.data()); }

private:
    cl::CommandQueue queue_;
    clm::KernelFunctor<cl::Buffer, cl_int> amplify_;
    cl::Buffer tape_;
    std::vector<clm::View> channels_;
};

int main(int argc, char **argv)
{
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    std::vector<cl_int> samples(kSamples);
    std::iota(samples.begin(), samples.end(), 1);
    std::vector<cl_int> want = samples;
    want[first + 2 * kFrames] = -999;
    for (size_t i = 0; i < kChannels * kFrames; i++)
        want[first + i] *= static_cast<cl_int>(i / kFrames + 2);
    for (cl_int &sample : want)
        sample *= 7;

    try {
        Mixer mixer(cl::Context(cl::Device(first_device())), samples, first);
        mixer.mark(2, -999);
        for (size_t c = 0; c < kChannels; c++)
            mixer.gain(c, static_cast<cl_int>(c + 2));
        mixer.master(7);
        mixer.play(samples);
    } catch (const cl::Error &error) {
        std::cerr << error.what() << ": error " << error.err() << '\n';
        return 1;
    }
    return verdict(samples.data(), want.data(), kBytes);
}
