"""Programs with maps, queues, events and guards, each made from a seed.

A program is a row of episodes, each with memory of its own. Whatever its argument and its build, it ends and every call
succeeds, unless the seed's own mistakes prevent that. Only the order after an unmap, and the maps of SVM, may be wrong."""
import random

HEAD = """#define CL_TARGET_OPENCL_VERSION 200
#include "setup.h"

#include <pthread.h>

enum { COUNT = 16, BYTES = COUNT * sizeof(int) };

static cl_context context;
static cl_device_id device;
static cl_command_queue first, second, loose, optional;
static cl_kernel kernel;
int option, copy[COUNT];
const size_t items = COUNT;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static inline void settle(void)
{
    CHECK(clFinish(first));
    CHECK(clFinish(second));
    CHECK(clFinish(loose));
    if (optional)
        CHECK(clFinish(optional));
}
"""

MAIN = """
int main(int argc, char **argv)
{
    cl_device_svm_capabilities kinds;
    option = argc > 1 && argv[1][0] == '1';
    device = first_device();
    CHECK(clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof kinds, &kinds, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    first = clCreateCommandQueue(context, device, 0, NULL);
    second = clCreateCommandQueue(context, device, 0, NULL);
    loose = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
%s
    kernel = clCreateKernel(build_text(context, "kernel void bump(global int *c) { c[get_global_id(0)]++; }", ""), "bump", NULL);
%s
    return 0;
}
"""

NEW_QUEUE = "clCreateCommandQueue(context, device, 0, NULL)"


def indented(lines):
    return [line if line.startswith("#") else "    " + line for line in lines]


def under(condition, lines):
    return [f"if ({condition}) {{", *indented(lines), "}"]


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.globals = []
        self.guard = self.random.choice(["option", "optional", "#ifdef EXTRA"])
        calls = [self.function(self.random.choice([self.unmap, self.unmap, self.unmap, self.svm])(index))
                 for index in range(self.random.randint(1, 3))]
        creation = [f"optional = {NEW_QUEUE};"]
        creation = self.if_optional(creation) if self.guard.startswith("#") else under("option", creation)
        self.text = HEAD + "".join(self.globals) + MAIN % ("\n".join(indented(creation)), "\n".join(indented(calls)))

    def maybe(self, chance):
        return self.random.random() < chance

    def if_optional(self, lines):
        return [self.guard, *lines, "#endif"] if self.guard.startswith("#") else under(self.guard, lines)

    def function(self, lines):
        name = f"step{len(self.globals)}"
        self.globals.append("\n".join(["", f"void {name}(void)", "{", *indented(lines), "}", ""]))
        return f"{name}();"

    def nested(self, lines):
        for _ in range(self.random.choice([0, 0, 1, 1, 2, 12])):
            lines = [self.function(lines)]
        return lines

    def variable(self, declaration):
        self.globals.append(f"\n{declaration};\n")

    def checked(self, call):
        return self.random.choice([[f"CHECK({call});"], [f"{call};"], [f"if ({call} != CL_SUCCESS)", "    exit(3);"],
                                   ["{", f"    cl_int status = {call};", "    CHECK(status);", "}"]])

    def consumer(self, queue, buffer, waits, may_block):
        blocking = self.random.choice(["CL_FALSE", "CL_TRUE", "option"]) if may_block else "CL_FALSE"
        return self.random.choice([
            [f"CHECK(clSetKernelArg(kernel, 0, sizeof {buffer}, &{buffer}));",
             f"CHECK(clEnqueueNDRangeKernel({queue}, kernel, 1, NULL, &items, NULL, {waits}, NULL));"],
            [f"CHECK(clEnqueueReadBuffer({queue}, {buffer}, {blocking}, 0, BYTES, copy, {waits}, NULL));"],
            [f"CHECK(clEnqueueFillBuffer({queue}, {buffer}, &option, sizeof option, 0, BYTES, {waits}, NULL));"]])

    def gate(self, name):
        """What comes before the unmap, and what opens the gate after the consumer."""
        self.variable(f"cl_event {name}")
        create, signal = f"{name} = clCreateUserEvent(context, NULL);", f"CHECK(clSetUserEventStatus({name}, CL_COMPLETE));"
        kind = self.random.choice(["early", "late", "after a wait", "thread"])
        if kind == "thread":
            self.globals.append(f"\nstatic void *open_{name}(void *unused)\n{{\n    pthread_mutex_lock(&lock);\n    {signal}\n"
                                "    pthread_mutex_unlock(&lock);\n    return unused;\n}\n")
            return ([create, "pthread_t thread;", "pthread_mutex_lock(&lock);", f"pthread_create(&thread, NULL, open_{name}, NULL);"],
                    ["pthread_mutex_unlock(&lock);", "pthread_join(thread, NULL);"])
        wait = ["cl_event aside;", "cl_mem spare = clCreateBuffer(context, 0, BYTES, NULL, NULL);",
                "CHECK(clEnqueueFillBuffer(loose, spare, &option, sizeof option, 0, BYTES, 0, NULL, &aside));",
                "CHECK(clWaitForEvents(1, &aside));"]
        return ([create, signal], []) if kind == "early" else ([create], [*(wait if kind != "late" else []), signal])

    def unmap(self, index):
        buffer, mapped, event, late = (f"{name}{index}" for name in ("buffer", "mapped", "unmapped", "late"))
        for declaration in (f"cl_mem {buffer}", f"int *{mapped}", f"cl_event {event}", f"cl_command_queue {late}"):
            self.variable(declaration)
        own = self.random.choice(["first", "second", "loose"])
        other = self.random.choice([own, "first", "second", "loose", "optional", late])
        is_gated, has_event = self.maybe(0.3), self.maybe(0.4)
        before, after = self.gate(f"gate{index}") if is_gated else ([], [])
        waits = f"1, &gate{index}" if is_gated else "0, NULL"
        unmap = self.checked(f"clEnqueueUnmapMemObject({own}, {buffer}, {mapped}, {waits}, {'&' + event if has_event else 'NULL'})")
        between = self.random.choice([[], [], [], [f"CHECK(clFlush({own}));"], [f"CHECK(clEnqueueBarrierWithWaitList({own}, 0, NULL, NULL));"],
                                      [] if is_gated else under("option", [f"CHECK(clFinish({own}));"])])
        use = self.consumer(other, buffer, f"1, &{event}" if has_event and self.maybe(0.5) else "0, NULL", not is_gated)
        if other == "optional":
            use = self.if_optional(use)
        elif other == late:
            use = [f"{late} = {NEW_QUEUE};", *use]
        elif self.maybe(0.3):
            use = self.random.choice([under("option", use), ["for (int i = 0; i < option * 2; i++) {", *indented(use), "}"]])
        return [f"{buffer} = clCreateBuffer(context, 0, BYTES, NULL, NULL);",
                f"{mapped} = clEnqueueMapBuffer({own}, {buffer}, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);",
                f"{mapped}[0] = 1;", *before, *self.nested(unmap), *between, *self.nested(use), *after, "settle();",
                *([f"CHECK(clFinish({late}));", f"CHECK(clReleaseCommandQueue({late}));"] if other == late else []),
                f"CHECK(clReleaseMemObject({buffer}));"]

    def svm(self, index):
        cells, own = f"cells{index}", f"own{index}"
        self.variable(f"int *{cells}")
        self.variable(f"cl_command_queue {own}")
        queue = self.random.choice(["first", "optional", own])
        allocate = [f"{cells} = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);", f"if (!{cells})", "    exit(3);"]
        write = self.random.choice([[f"{cells}[0] = 1;"], ["for (int i = 0; i < COUNT; i++)", f"    {cells}[i] = i;"], []])
        if write and self.maybe(0.3):
            write = ["pthread_mutex_lock(&lock);", *write, "pthread_mutex_unlock(&lock);"]
        work = [f"CHECK(clEnqueueSVMMemcpy({queue}, CL_FALSE, copy, {cells}, BYTES, 0, NULL, NULL));"]
        if queue == "optional":
            work = self.if_optional(work)
        elif queue == own:
            work = [f"{own} = {NEW_QUEUE};", *work, *([f"CHECK(clReleaseCommandQueue({own}));"] if self.maybe(0.5) else [])]
        free = [f"clSVMFree(context, {cells});"]
        parts = [allocate, self.nested(write) if write else [], self.nested(work), self.nested(free)]
        if self.maybe(0.5):
            guard = self.random.choice(["option", cells])
            parts = [under("option" if part is allocate else guard, part) for part in parts if part]
        return [line for part in parts for line in part] + ["settle();"]
