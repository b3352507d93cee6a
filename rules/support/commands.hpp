//@ omit
/* The members of cl::CommandQueue that take a buffer, as functions that take the queue first. */
//@ frame
#if defined(CL_HPP_) && !defined(CLMIGRATE_COMMANDS_HPP)
#define CLMIGRATE_COMMANDS_HPP

extern "C++" {
#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

namespace clm
{

typedef std::vector<cl::Event> Events;
typedef std::array<size_t, 3> Triple;

/* Calls a twin with the wait list and event that end its arguments, and fails as the bindings do. */
template <typename Twin, typename... Arguments>
static inline cl_int submit(const char *name, const Events *events, cl::Event *event, Twin twin, Arguments... arguments)
{
    cl_uint waits = events ? (cl_uint)events->size() : 0;
    cl_event made = nullptr;
    const cl_event *wait_list = waits ? reinterpret_cast<const cl_event *>(events->data()) : nullptr;
    cl_int status = twin(arguments..., waits, wait_list, event ? &made : nullptr);
    if (event && status == CL_SUCCESS)
        (*event = cl::Event())() = made;
    return cl::detail::errHandler(status, name);
}

//@ enqueueReadBuffer
static inline cl_int enqueueReadBuffer(const cl::CommandQueue &queue, const View &buffer, cl_bool blocking,
                                       size_t offset, size_t size, void *host, const Events *events = nullptr,
                                       cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueReadBuffer", events, event, clmEnqueueReadBuffer, queue(), buffer(), blocking, offset,
                       size, host);
}

//@ enqueueWriteBuffer
static inline cl_int enqueueWriteBuffer(const cl::CommandQueue &queue, const View &buffer, cl_bool blocking,
                                        size_t offset, size_t size, const void *host, const Events *events = nullptr,
                                        cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueWriteBuffer", events, event, clmEnqueueWriteBuffer, queue(), buffer(), blocking,
                       offset, size, host);
}

//@ enqueueCopyBuffer
static inline cl_int enqueueCopyBuffer(const cl::CommandQueue &queue, const View &from, const View &to,
                                       size_t from_offset, size_t to_offset, size_t size,
                                       const Events *events = nullptr, cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueCopyBuffer", events, event, clmEnqueueCopyBuffer, queue(), from(), to(), from_offset,
                       to_offset, size);
}

//@ enqueueFillBuffer
#ifdef CL_VERSION_1_2
template <typename Pattern>
static inline cl_int enqueueFillBuffer(const cl::CommandQueue &queue, const View &buffer, Pattern pattern,
                                       size_t offset, size_t size, const Events *events = nullptr,
                                       cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueFillBuffer", events, event, clmEnqueueFillBuffer, queue(), buffer(), &pattern,
                       sizeof pattern, offset, size);
}
#endif

//@ enqueueReadBufferRect
static inline cl_int enqueueReadBufferRect(const cl::CommandQueue &queue, const View &buffer, cl_bool blocking,
                                           const Triple &origin, const Triple &host_origin, const Triple &region,
                                           size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                           size_t host_slice_pitch, void *host, const Events *events = nullptr,
                                           cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueReadBufferRect", events, event, clmEnqueueReadBufferRect, queue(), buffer(), blocking,
                       origin.data(), host_origin.data(), region.data(), row_pitch, slice_pitch, host_row_pitch,
                       host_slice_pitch, host);
}

//@ enqueueWriteBufferRect
static inline cl_int enqueueWriteBufferRect(const cl::CommandQueue &queue, const View &buffer, cl_bool blocking,
                                            const Triple &origin, const Triple &host_origin, const Triple &region,
                                            size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                            size_t host_slice_pitch, const void *host, const Events *events = nullptr,
                                            cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueWriteBufferRect", events, event, clmEnqueueWriteBufferRect, queue(), buffer(),
                       blocking, origin.data(), host_origin.data(), region.data(), row_pitch, slice_pitch,
                       host_row_pitch, host_slice_pitch, host);
}

//@ enqueueCopyBufferRect
static inline cl_int enqueueCopyBufferRect(const cl::CommandQueue &queue, const View &from, const View &to,
                                           const Triple &from_origin, const Triple &to_origin, const Triple &region,
                                           size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch,
                                           size_t to_slice_pitch, const Events *events = nullptr,
                                           cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueCopyBufferRect", events, event, clmEnqueueCopyBufferRect, queue(), from(), to(),
                       from_origin.data(), to_origin.data(), region.data(), from_row_pitch, from_slice_pitch,
                       to_row_pitch, to_slice_pitch);
}

//@ enqueueCopyBufferToImage
static inline cl_int enqueueCopyBufferToImage(const cl::CommandQueue &queue, const View &buffer, const cl::Image &image,
                                              size_t offset, const Triple &origin, const Triple &region,
                                              const Events *events = nullptr, cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueCopyBufferToImage", events, event, clmEnqueueCopyBufferToImage, queue(), buffer(),
                       image(), offset, origin.data(), region.data());
}

//@ enqueueCopyImageToBuffer
static inline cl_int enqueueCopyImageToBuffer(const cl::CommandQueue &queue, const cl::Image &image, const View &buffer,
                                              const Triple &origin, const Triple &region, size_t offset,
                                              const Events *events = nullptr, cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueCopyImageToBuffer", events, event, clmEnqueueCopyImageToBuffer, queue(), image(),
                       buffer(), origin.data(), region.data(), offset);
}

//@ enqueueMapBuffer
static inline void *enqueueMapBuffer(const cl::CommandQueue &queue, const View &buffer, cl_bool blocking,
                                     cl_map_flags flags, size_t offset, size_t size, const Events *events = nullptr,
                                     cl::Event *event = nullptr, cl_int *err = nullptr)
{
    void *mapped = nullptr;
    auto map = [&](cl_uint waits, const cl_event *wait_list, cl_event *made) -> cl_int {
        cl_int status;
        mapped = clmEnqueueMapBuffer(queue(), buffer(), blocking, flags, offset, size, waits, wait_list, made, &status);
        return status;
    };
    clm_report(err, clm::submit("clEnqueueMapBuffer", events, event, map));
    return mapped;
}

//@ enqueueUnmapMemObject
template <typename Memory>
static inline cl_int enqueueUnmapMemObject(const cl::CommandQueue &queue, const Memory &memory, void *mapped,
                                           const Events *events = nullptr, cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueUnmapMemObject", events, event, clmEnqueueUnmapMemObject, queue(), memory(), mapped);
}

//@ enqueueMigrateMemObjects
#ifdef CL_VERSION_1_2
static inline cl_int enqueueMigrateMemObjects(const cl::CommandQueue &queue, const std::vector<View> &objects,
                                              cl_mem_migration_flags flags, const Events *events = nullptr,
                                              cl::Event *event = nullptr)
{
    return clm::submit("clEnqueueMigrateMemObjects", events, event, clmEnqueueMigrateMemObjects, queue(),
                       (cl_uint)objects.size(), objects.empty() ? nullptr : &objects.front()(), flags);
}
#endif

//@ copy
template <typename Iterator>
static inline cl_int copy(const cl::CommandQueue &queue, Iterator first, Iterator last, const View &buffer)
{
    std::vector<typename std::iterator_traits<Iterator>::value_type> values(first, last);
    return clm::enqueueWriteBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof values[0], values.data());
}

template <typename Iterator>
static inline cl_int copy(const cl::CommandQueue &queue, const View &buffer, Iterator first, Iterator last)
{
    std::vector<typename std::iterator_traits<Iterator>::value_type> values((size_t)std::distance(first, last));
    cl_int status = clm::enqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof values[0], values.data());
    if (status == CL_SUCCESS)
        std::copy(values.begin(), values.end(), first);
    return status;
}

//@ frame
} /* namespace clm */
}

#endif
