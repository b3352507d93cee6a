// Each function gives its sub-buffer to a closed library by another route, so every site must stay.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <thread>
#include <tuple>

#include "closed.h"

static const cl_buffer_region REGION = {0, 64};

static cl_mem whole()
{
    return clCreateBuffer(nullptr, 0, 1024, nullptr, nullptr);
}

static void run_second(int, cl_mem given)
{
    closed_run(given);
}

template <int> struct Runner {
    void operator()(cl_mem given) const { closed_run(given); }
};

struct Plain {
    void operator()(cl_mem given) const { closed_run(given); }
};

struct Holder {
    Holder(cl_mem given) : held(given) {}
    operator cl_mem() const { return held; }
    cl_mem held;
};

struct Base {
    explicit Base(cl_mem *given) : held(given) {}
    cl_mem *held;
};

struct Derived : Base {
    using Base::Base;
};

static void thread_in_place()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::vector<std::thread> threads;
    threads.emplace_back([](cl_mem given) { closed_run(given); }, part);
    threads[0].join();
}

static void bound()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    auto run = std::bind([](int, cl_mem given) { closed_run(given); }, 1, std::placeholders::_1);
    run(part);
}

static void bound_function()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::function<void(cl_mem)> run = std::bind(run_second, 1, std::placeholders::_1);
    run(part);
}

static void function_object()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::vector<cl_mem> parts{part};
    std::for_each(parts.begin(), parts.end(), Runner<0>());
}

static void stored_function_object()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::function<void(cl_mem)> run = Plain();
    run(part);
}

static void generic_lambda()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::vector<cl_mem> parts{part};
    std::for_each(parts.begin(), parts.end(), [](auto given) { closed_run(given); });
}

static void filled_by_reference()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::vector<cl_mem> parts(2);
    std::for_each(parts.begin(), parts.end(), [&](cl_mem &each) { each = part; });
    closed_run(parts[0]);
}

static void tied()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    cl_mem first;
    int second;
    std::tie(first, second) = std::make_pair(part, 1);
    closed_run(first);
}

static void decomposed()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    auto [first, second] = std::make_pair(part, 1);
    closed_run(second ? first : nullptr);
}

static void decomposed_in_loop()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::map<int, cl_mem> parts{{1, part}};
    for (const auto &[key, each] : parts)
        closed_run(key ? each : nullptr);
}

static void braced_range()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    for (cl_mem each : {part, part})
        closed_run(each);
}

static void converted()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    Holder holder = part;
    closed_run(holder);
}

static void inherited_constructor()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    Derived derived(&part);
    closed_run(*derived.held);
}

static void closed_constructor()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    ClosedPlan plan({part});
}

static void closed_memory()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    *closed_slot() = part;
}

static void static_of_inline_function()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    current() = part;
    run_current();
}

static void owned()
{
    cl_mem part = clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    std::unique_ptr<_cl_mem, void (*)(cl_mem)> owner(part, [](cl_mem given) { closed_run(given); });
}

int main()
{
    thread_in_place();
    bound();
    bound_function();
    function_object();
    stored_function_object();
    generic_lambda();
    filled_by_reference();
    tied();
    decomposed();
    decomposed_in_loop();
    braced_range();
    converted();
    inherited_constructor();
    closed_constructor();
    closed_memory();
    static_of_inline_function();
    owned();
}
