//@ omit
/* Views for the C++ bindings: the class that holds one, and the ways of giving one to a kernel. */
//@ frame
#if defined(CL_HPP_) && !defined(CLMIGRATE_VIEW_CLASS_HPP)
#define CLMIGRATE_VIEW_CLASS_HPP

extern "C++" {
#include <string>
#include <type_traits>
#include <utility>

namespace clm
{

//@ View
inline namespace format_2
{

/* Stands in for a cl::Buffer that may be part of another. It holds whole buffers too, but never turns back
 * into a cl::Buffer, whose code would hand it to the driver. */
class View
{
public:
    View() noexcept : handle_(nullptr) {}
    View(const cl::Memory &whole) : View(whole(), true) {}
    View(const View &other) : View(other.handle_, true) {}
    View(View &&other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }

    explicit View(cl_mem handle, bool retain = false) : handle_(handle)
    {
        if (handle && retain)
            cl::detail::errHandler(clmRetainMemObject(handle), "clRetainMemObject");
    }

    /* A whole buffer, made as a cl::Buffer is. */
    View(const cl::Context &context, cl_mem_flags flags, size_t size, void *host = nullptr, cl_int *err = nullptr)
        : View(cl::Buffer(context, flags, size, host, err))
    {
    }

    /* A template, as the bindings of OpenCL 1.1 have no default context. */
    template <typename Buffer = cl::Buffer>
    View(cl_mem_flags flags, size_t size, void *host = nullptr, cl_int *err = nullptr)
        : View(Buffer(flags, size, host, err))
    {
    }

    template <typename First, typename Second, typename... Rest, typename = decltype(*std::declval<Second &>()),
              typename = typename std::enable_if<
                  (sizeof...(Rest) > 0) && std::is_constructible<cl::Buffer, First, Second, Rest...>::value>::type>
    View(First first, Second second, Rest... rest) : View(cl::Buffer(first, second, rest...))
    {
    }

    ~View()
    {
        if (handle_)
            clmReleaseMemObject(handle_);
    }

    View &operator=(View other) noexcept
    {
        std::swap(handle_, other.handle_);
        return *this;
    }

    View &operator=(cl_mem handle) { return *this = View(handle); }

    const cl_mem &operator()() const { return handle_; }
    cl_mem &operator()() { return handle_; }
    cl_mem get() const { return handle_; }

    friend bool operator==(const View &left, const View &right) { return left.handle_ == right.handle_; }
    friend bool operator!=(const View &left, const View &right) { return left.handle_ != right.handle_; }

    template <typename T> cl_int getInfo(cl_mem_info name, T *value) const
    {
        return cl::detail::errHandler(cl::detail::getInfo(&clmGetMemObjectInfo, handle_, name, value),
                                      "clGetMemObjectInfo");
    }

    template <cl_int name>
    typename cl::detail::param_traits<cl::detail::cl_mem_info, name>::param_type getInfo(cl_int *err = nullptr) const
    {
        typename cl::detail::param_traits<cl::detail::cl_mem_info, name>::param_type value{};
        clm_report(err, getInfo((cl_mem_info)name, &value));
        return value;
    }

private:
    cl_mem handle_;
};

} /* namespace format_2 */
} /* namespace clm */

/* Left incomplete, so that kernel.setArg(index, view) does not compile: it would set no offset. */
namespace cl
{
namespace detail
{
#ifdef CL_HPP_TARGET_OPENCL_VERSION
template <> struct KernelArgumentHandler<clm::View, void>;
#else
template <> struct KernelArgumentHandler<clm::View>;
#endif
} /* namespace detail */
} /* namespace cl */

namespace clm
{

//@ createView
static inline View createView(const View &parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                              cl_int *err = nullptr)
{
    cl_int status;
    View view(clmCreateView(parent(), flags, type, info, &status));
    clm_report(err, cl::detail::errHandler(status, "clCreateSubBuffer"));
    return view;
}

//@ createSubBuffer
static inline View createSubBuffer(const View &parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                   cl_int *err = nullptr)
{
    cl_int status;
    View view(clmCreateSubBuffer(parent(), flags, type, info, &status));
    clm_report(err, cl::detail::errHandler(status, "clCreateSubBuffer"));
    return view;
}

//@ realBuffer
/* For code that takes only a cl::Buffer. If the driver refuses the origin, this throws or ends the program. */
static inline cl::Buffer realBuffer(const View &view)
{
    cl_mem handle = view();
    cl::Buffer buffer;
    cl::detail::errHandler(clm_make_real(&handle), "clCreateSubBuffer");
    if (handle && clRetainMemObject(handle = clmRequireBuffer(handle)) == CL_SUCCESS)
        buffer() = handle;
    return buffer;
}

//@ setDestructorCallback
static inline cl_int setDestructorCallback(const View &buffer, void(CL_CALLBACK *notify)(cl_mem, void *),
                                           void *user_data = nullptr)
{
    return cl::detail::errHandler(clmSetMemObjectDestructorCallback(buffer(), notify, user_data),
                                  "clSetMemObjectDestructorCallback");
}

//@ createKernel
static inline cl::Kernel createKernel(const cl::Program &program, const char *name, cl_int *err = nullptr)
{
    cl::Kernel kernel(program, name, err);
    clm_clear_offsets(kernel());
    return kernel;
}

static inline cl::Kernel createKernel(const cl::Program &program, const std::string &name, cl_int *err = nullptr)
{
    return clm::createKernel(program, name.c_str(), err);
}

//@ createKernels
template <typename Kernels> static inline cl_int createKernels(cl::Program program, Kernels *kernels)
{
    cl_int status = program.createKernels(kernels);
    for (size_t i = 0; status == CL_SUCCESS && kernels && i < kernels->size(); i++)
        clm_clear_offsets((*kernels)[i]());
    return status;
}

//@ setArg
static inline cl_int setArg(const cl::Kernel &kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = cl::detail::errHandler(clmSetKernelArg(kernel(), index, size, value), "clSetKernelArg");
    if (CLM_ENDS_UNTHROWN && status == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        clm_end_run(status, "a kernel");
    return status;
}

template <typename T>
struct IsBuffer
    : std::integral_constant<bool, std::is_base_of<View, T>::value || std::is_base_of<cl::Memory, T>::value> {
};

template <typename T>
static inline typename std::enable_if<IsBuffer<T>::value, cl_int>::type setArg(const cl::Kernel &kernel, cl_uint index,
                                                                               const T &buffer)
{
    cl_mem handle = buffer();
    return clm::setArg(kernel, index, sizeof handle, &handle);
}

static inline cl_int setArg(const cl::Kernel &kernel, cl_uint index, cl_mem buffer)
{
    return clm::setArg(kernel, index, sizeof buffer, &buffer);
}

template <typename T>
static inline typename std::enable_if<!IsBuffer<T>::value, cl_int>::type setArg(cl::Kernel kernel, cl_uint index,
                                                                                const T &value)
{
    cl_int status = kernel.setArg(index, value);
    return std::is_arithmetic<T>::value && sizeof(T) != sizeof(cl_mem) ? status
                                                                       : clm_finish_setter(kernel(), index, status);
}

//@ getKernelInfo
/* For CL_KERNEL_NUM_ARGS, which leaves the offsets out. */
template <typename T> static inline cl_int getKernelInfo(const cl::Kernel &kernel, cl_kernel_info name, T *value)
{
    return cl::detail::errHandler(clmGetKernelInfo(kernel(), name, sizeof *value, value, nullptr), "clGetKernelInfo");
}

template <cl_kernel_info name> static inline cl_uint getKernelInfo(const cl::Kernel &kernel, cl_int *err = nullptr)
{
    cl_uint count = 0;
    clm_report(err, clm::getKernelInfo(kernel, name, &count));
    return count;
}

//@ KernelFunctor
/* Another shared library has another table of kernels, so its copy of a member must not stand in for this one's. */
#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define CLM_HIDDEN __attribute__((visibility("hidden")))
#else
#define CLM_HIDDEN
#endif

/* A cl::KernelFunctor whose cl::Buffer parameters take views too. */
template <typename... Ts> class KernelFunctor
{
    template <typename T>
    using Argument =
        typename std::conditional<std::is_base_of<typename std::decay<T>::type, cl::Buffer>::value, View, T>::type;

public:
    typedef cl::Event result_type;

    KernelFunctor(const cl::Kernel &kernel) : kernel_(kernel) {}
    KernelFunctor(const cl::Program &program, const std::string &name, cl_int *err = nullptr)
        : kernel_(program, name.c_str(), err)
    {
    }

    CLM_HIDDEN cl::Event operator()(const cl::EnqueueArgs &launch, Argument<Ts>... values)
    {
        return bind(0, values...)(launch);
    }

    CLM_HIDDEN cl::Event operator()(const cl::EnqueueArgs &launch, Argument<Ts>... values, cl_int &error)
    {
        return bind(0, values...)(launch, error);
    }

#if defined(CL_HPP_TARGET_OPENCL_VERSION) && CL_HPP_TARGET_OPENCL_VERSION >= 200
    cl_int setSVMPointers(const cl::vector<void *> &pointers)
    {
        return kernel_.setSVMPointers(pointers);
    }

    template <typename First, typename... Rest> cl_int setSVMPointers(const First &first, Rest &...rest)
    {
        return kernel_.setSVMPointers(first, rest...);
    }
#endif

    cl::Kernel getKernel()
    {
        return kernel_;
    }

private:
#ifdef CL_HPP_TARGET_OPENCL_VERSION
    /* Only a cl::KernelFunctor can read a cl::EnqueueArgs, so one with no parameters makes the launch. */
    typedef cl::KernelFunctor<> Launcher;
#else
    struct Launcher {
        cl::Kernel kernel;
        cl::Event operator()(const cl::EnqueueArgs &launch) const
        {
            cl::Event event;
            launch.queue_.enqueueNDRangeKernel(kernel, launch.offset_, launch.global_, launch.local_, &launch.events_,
                                               &event);
            return event;
        }
    };
#endif

    Launcher bind(cl_uint)
    {
        return Launcher{kernel_};
    }

    template <typename T, typename... Rest> CLM_HIDDEN Launcher bind(cl_uint index, const T &value, const Rest &...rest)
    {
        clm::setArg(kernel_, index, value);
        return bind(index + 1, rest...);
    }

    cl::Kernel kernel_;
};

//@ frame
} /* namespace clm */
}

#endif
