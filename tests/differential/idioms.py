"""The ways in which people write each part of a sub-buffer's life. compose.py picks among them."""

# How a call's status is checked. {} is the call.
CALL_CHECKS = {
    "macro": ["CHECK({});"],
    "function": ['require({}, "a call");'],
    "assigned": ["err = {};", "CHECK(err);"],
    "return": ["err = {};", "if (err != CL_SUCCESS)", "\treturn err;"],
    "goto": ["if ((err = {}) != CL_SUCCESS)", "\tgoto done;"],
    "jump macro": ["TRY({}, done);"],
    "condition": ["if ({} != CL_SUCCESS) {{", '\tfputs("failed", stderr);', "\treturn -1;", "}}"],
    "sum": ["err |= {};"],
    "none": ["{};"],
}

# The same styles for a creation. {0} is `handle = clCreateSubBuffer(..., &status)`, {1} the handle.
CREATION_CHECKS = {
    "macro": ["{0};", "CHECK(status);"],
    "function": ["{0};", 'require(status, "clCreateSubBuffer");'],
    "assigned": ["{0};", "assert(status == CL_SUCCESS);"],
    "return": ["{0};", "if (status != CL_SUCCESS)", "\treturn status;"],
    "goto": ["{0};", "if (!{1} || status < 0) {{", "\terr = status; /* passed on */", "\tgoto done;", "}}"],
    "jump macro": ["{0};", "TRY(status, done);"],
    "condition": ["{0};", "if ({1} == NULL) return -1;"],
    "sum": ["{0};", "err |= status;"],
    "none": ["{0};"],
}

# The styles in which a failed creation does not end the step.
UNCHECKED_STYLES = {"assigned", "sum", "none"}

# Statements that fill a region called {r}, and the argument that passes it. {o} is the origin, {s} the size.
REGIONS = {
    "braces": (["cl_buffer_region {r} = {{{o}, {s}}};"], "&{r}"),
    "designated": (["const cl_buffer_region {r} = {{.size = {s}, .origin = {o}}};"], "&{r}"),
    "fields": (["cl_buffer_region {r};", "{r}.origin = {o}; // in bytes", "{r}.size = {s};"], "&{r}"),
    "stepped": (["cl_buffer_region {r} = {{0, {s}}};", "{r}.origin += {o};"], "&{r}"),
    "sized": (["size_t {r}_bytes = {s};", "cl_buffer_region {r} = {{{o}, {r}_bytes}};"], "&{r}"),
    "literal": ([], "&(cl_buffer_region){{{o}, {s}}}"),
    "array": (["cl_buffer_region {r}[2] = {{{{0, 0}}, {{{o}, {s}}}}};"], "&{r}[1]"),
    "pair": (["size_t {r}[2] = {{{o}, {s}}};"], "{r}"),
    "shared": (["region.origin = {o};", "region.size = {s};"], "&region"),
    "helper": (["cl_buffer_region {r};", "fill_region(&{r}, {o}, {s});"], "&{r}"),
}

# The direct form cannot read these regions at all, and cannot hold a transfer against the size of those.
OPAQUE_REGIONS, SIZELESS_REGIONS = {"pair"}, {"array", "helper"}

# Calls that set argument {i} of kernel {k} to buffer {b}.
SETTERS = {
    "plain": "clSetKernelArg({k}, {i}, sizeof(cl_mem), &{b})",
    "sizeof": "clSetKernelArg({k}, {i}, sizeof {b}, (void *)&{b})",
    "macro": "SET_ARG({k}, {i}, {b})",
    "buffer macro": "SET_MEM({k}, {i}, {b})",
    "wrapper": "set_arg({k}, {i}, sizeof(cl_mem), &{b})",
    "buffer wrapper": "set_buffer({k}, {i}, {b})",
}

# The same with an effect that reaches the digest, so that one which is lost or repeated shows.
SETTERS_WITH_EFFECTS = {
    "counting macro": "SET_COUNTED({k}, {i}, {b})",
    "counting wrapper": "set_counted({k}, {i}, sizeof(cl_mem), &{b})",
    "kernel with an effect": "clSetKernelArg(noted({k}), {i}, sizeof(cl_mem), &{b})",
}
RELEASES_WITH_EFFECTS = {"counting function": ["drop_counted({});"], "counted": ["digest += 5 + clReleaseMemObject({});"]}

# Conditions that hold in some of the builds of VARIANTS.
VARIANTS = [[], ["-DOPTION_A"], ["-DOPTION_B=2"]]
CONDITIONS = ["#ifdef OPTION_A", "#ifndef OPTION_A", "#if defined(OPTION_A) || defined(OPTION_B)", "#if OPTION_B > 1"]

DEEPEST_CHAIN = 14

RELEASES = {
    "plain": ["clReleaseMemObject({});"],
    "checked": ["CHECK(clReleaseMemObject({}));"],
    "guarded": ["if ({0}) {{", "\tclReleaseMemObject({0});", "\t{0} = NULL;", "}}"],
    "macro": ["DROP({});"],
    "function": ["drop({});"],
}

BINDINGS_HEAD = ["#define CL_HPP_MINIMUM_OPENCL_VERSION 120", "#define CL_HPP_TARGET_OPENCL_VERSION 120",
                 "#include <CL/opencl.hpp>", "#include <vector>", ""]
BINDINGS_HANDLES = ["cl::Buffer {0} = {1};", "const auto {0} = {1};", "cl::Buffer {0}; {0} = {1};"]
BINDINGS_SETTERS = ["{k}.setArg({i}, {b});", "CHECK({k}.setArg({i}, {b}));", "set_any({k}, {i}, {b});"]

# Each is written out if a step or a later definition names it.
DEFINITIONS = {
    "assert": ["#include <assert.h>"],
    "TRY": ["#define TRY(call, label) do { err = (call); if (err != CL_SUCCESS) goto label; } while (0)"],
    "SET_ARG": ["#define SET_ARG(kernel, index, value) clSetKernelArg(kernel, index, sizeof(value), &(value))"],
    "SET_MEM": ["#define SET_MEM(kernel, index, buffer) clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer)"],
    "DROP": ["#define DROP(buffer) do { if (buffer) clReleaseMemObject(buffer); buffer = NULL; } while (0)"],
    "require": ["static void require(cl_int status, const char *what)", "{", "\tif (status != CL_SUCCESS) {",
                '\t\tfprintf(stderr, "%s: OpenCL error %d\\n", what, status);', "\t\tfail(status);", "\t}", "}"],
    "fill_region": ["static void fill_region(cl_buffer_region *region, size_t origin, size_t size)", "{",
                    "\tregion->origin = origin;", "\tregion->size = size;", "}"],
    "set_arg": ["static cl_int set_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)", "{",
                "\treturn clSetKernelArg(kernel, index, size, value);", "}"],
    "set_buffer": ["static cl_int set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)", "{",
                   "\tcl_int status = clSetKernelArg(kernel, index, sizeof buffer, &buffer);", "\treturn status;", "}"],
    "set_any": ["template <typename T> void set_any(cl::Kernel &kernel, cl_uint index, const T &value)", "{",
                "\tCHECK(kernel.setArg(index, value));", "}"],
    "drop": ["static void drop(cl_mem buffer)", "{", "\tif (buffer)", "\t\tclReleaseMemObject(buffer);", "}"],
    "carve": ["static cl_mem carve(cl_mem parent, size_t origin, size_t size)", "{", "\tcl_int status;",
              "\tcl_buffer_region region = {origin, size};",
              "\tcl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);",
              "\tCHECK(status);", "\treturn part;", "}"],
    "SET_COUNTED": ["#define SET_COUNTED(kernel, index, value) \\",
                    "\t(digest++, clSetKernelArg(kernel, index, sizeof(value), &(value)))"],
    "set_counted": ["static cl_int set_counted(cl_kernel kernel, cl_uint index, size_t size, const void *value)", "{",
                    "\tdigest += 3;", "\treturn clSetKernelArg(kernel, index, size, value);", "}"],
    "noted": ["static cl_kernel noted(cl_kernel kernel)", "{", "\tdigest += 7;", "\treturn kernel;", "}"],
    "counted": ["static size_t counted(size_t origin)", "{", "\tdigest += 11;", "\treturn origin;", "}"],
    "drop_counted": ["static void drop_counted(cl_mem buffer)", "{", "\tdigest += 13;", "\tclReleaseMemObject(buffer);",
                     "}"],
    "swap_sides": ["static void swap_sides(struct scene *scene)", "{", "\tstruct scene held = *scene;",
                   "\theld.left = scene->right;", "\theld.right = scene->left;", "\t*scene = held;", "}"],
    "RUN_STEP": ["#define RUN_STEP(queue, kernel, buffer, by, items) \\", "\tdo { \\", "\t\tdigest += 17; \\",
                 "\t\tCHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer)); \\",
                 "\t\tCHECK(clSetKernelArg(kernel, 1, WORD, &by)); \\",
                 "\t\tCHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL)); \\",
                 "\t} while (0)"],
    "clear_edge": ["static void clear_edge(cl_command_queue queue, cl_mem buffer)", "{", "#ifdef OPTION_A",
                   "\tcl_uint zero = 0;",
                   "\tCHECK(clEnqueueFillBuffer(queue, buffer, &zero, WORD, 0, 4 * WORD, 0, NULL, NULL));", "#else",
                   "\t(void)queue;", "\t(void)buffer;", "#endif", "}"],
    "SIDE": ["#ifdef OPTION_A", "#define SIDE(index) (3 - (index))", "#else", "#define SIDE(index) (index)", "#endif"],
    "PADDED": ["#if OPTION_B > 1", "#define PADDED(words) ((words) + 32)", "#else", "#define PADDED(words) (words)",
               "#endif"],
    "relay0": ["static cl_int relay0(cl_command_queue queue, cl_kernel kernel, cl_mem buffer, cl_uint by, size_t items)",
               "{", "\tCHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));",
               "\tCHECK(clSetKernelArg(kernel, 1, sizeof by, &by));",
               "\treturn clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);", "}"],
    **{f"relay{depth}": [f"static cl_int relay{depth}(cl_command_queue queue, cl_kernel kernel, cl_mem buffer, "
                         "cl_uint by, size_t items)", "{", f"\treturn relay{depth - 1}(queue, kernel, buffer, by, items);",
                         "}"] for depth in range(1, DEEPEST_CHAIN + 1)},
    "launch": ["static cl_int launch(cl_command_queue queue, cl_kernel kernel, size_t items, cl_uint count,",
               "                     const size_t *sizes, const void **values)", "{",
               "\tfor (cl_uint i = 0; i < count; i++)", "\t\tCHECK(clSetKernelArg(kernel, i, sizes[i], values[i]));",
               "\treturn clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);", "}"],
}
