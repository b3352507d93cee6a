/* A getter that copies a shared pointer may be called twice. One that moves it out, or makes a new owner, may not. */
#include "setup.h"

#include <clblast_c.h>
#include <memory>

struct Storage {
    cl_mem memory;
};

struct Copying {
    std::shared_ptr<Storage> held;
    std::shared_ptr<Storage> storage() const { return held; }
};

struct Moved {
    cl_mem memory;
};

struct Moving {
    std::shared_ptr<Moved> held;
    std::shared_ptr<Moved> storage() { return static_cast<std::shared_ptr<Moved> &&>(held); }
};

struct Adopted {
    cl_mem memory;
};

struct Adopting {
    Adopted *held;
    std::shared_ptr<Adopted> storage() const { return std::shared_ptr<Adopted>(held); }
};

int main(int argc, char **)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem whole = clCreateBuffer(context, 0, 4096, NULL, NULL);
    const cl_buffer_region region = {argc * sizeof(float), 8 * sizeof(float)};

    Copying copying{std::make_shared<Storage>()};
    copying.held->memory = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(CLBlastSscal(8, 2, copying.storage()->memory, 0, 1, &queue, NULL));

    Moving moving{std::make_shared<Moved>()};
    moving.held->memory = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(CLBlastSscal(8, 2, moving.storage()->memory, 0, 1, &queue, NULL));

    Adopting adopting{new Adopted};
    adopting.held->memory = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(CLBlastSscal(8, 2, adopting.storage()->memory, 0, 1, &queue, NULL));
    return clFinish(queue);
}
