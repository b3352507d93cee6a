#include "fixture.h"

template <class T, cl_int(CL_API_CALL *Retain)(T), cl_int(CL_API_CALL *Release)(T)> struct Holder {
    T handle;
    explicit Holder(T made) : handle(made) {}
    Holder(const Holder &other) : handle(other.handle) { Retain(handle); }
    ~Holder() { Release(handle); }
};

#define HOLDER(T, Name) Holder<T, clRetain##Name, clRelease##Name>
using Memory = HOLDER(cl_mem, MemObject);
using Spelled = Holder<cl_mem, clRetainMemObject, clReleaseMemObject>;

void add(struct fixture &fixture, Memory part, cl_int step);
