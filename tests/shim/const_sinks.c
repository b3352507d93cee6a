/* PoCL's log warns of each of these conversions, so only this test shows that the text alone gives them away. */
#include "emulate/constness.h"

#include <stdio.h>

#define KERNEL(body) "kernel void run(global const int *in, global int *restrict out, int n)\n{\n" body "\n}\n"

static const struct {
    bool has_sink;
    const char *text;
} CASES[] = {
    {false, KERNEL("out[n * 2] = in[n] * n; out[0] *= 2; *out = *in;")},
    {false, KERNEL("int a = n * 2, b = a * a; for (int i = 0; i < n * b; i += a * 2) out[i] = max(a * b, in[i]);")},
    {false, KERNEL("global const int *row = in + n; vstore4(vload4(0, row), 0, out + n); atomic_inc(&out[n]);")},
    {false, "#define AT(i, j) ((i) * 4 + (j))\nint twice(global const int *p) { return *p * 2; }\n" KERNEL(
                "if (n * 2 > 3) out[AT(1, n)] = twice(in);")},
    {false, "__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void a(__global int *p) {}\n" KERNEL("")},
    {false, "constant int T[2][2] = {{1, 2}, {3, 4}};\nint first(global const int p[]) { return p[0]; }\n" KERNEL(
                "int a[2]; a[0] = first(in); (*out) = T[0][1];")},
    {false, "#define AREA (4 * 4)\n#define AT(i) \\\r\n ((i) * AREA)\n" KERNEL("printf(\"{\\\"\"); out[AT(n)] = '(';")},
    {true, KERNEL("global int *p = in;")},
    {true, KERNEL("int *p; p = in;")},
    {true, KERNEL("int a = 1, *p = in;")},
    {true, KERNEL("for (int *p = in; n; n--) ;")},
    {true, KERNEL("VECTOR(int) *p = in;")},
    {true, KERNEL("int (*p)[4] = in;")},
    {true, KERNEL("out = in; *out = 1;")},
    {true, KERNEL("atomic_inc(in);")},
    {true, KERNEL("vstore4(vload4(0, out), 0, in);")},
    {true, "#define SET(a, b) a = b\n" KERNEL("SET(out, in);")},
    {true, "#define SET(a, b) a \\\n = b\n" KERNEL("SET(out, in);")},
    {true, "#define PUT(out) vstore2(0, 0, out)\n" KERNEL("PUT(in);")},
    {true, "void set(int *p) { *p = 1; }\n" KERNEL("set(in);")},
    {true, "global int *same(global const int *p) { return p; }\n" KERNEL("*same(in) = 1;")},
    {true, "struct box { global int *p; };\n" KERNEL("struct box box = {in};")},
    {true, "kernel void set(global int *p) { *p = 1; }\n" KERNEL("set(in);")},
    {true, "#define CALL(f) f(in)\nkernel void set(global int *p) { *p = 1; }\n" KERNEL("CALL(set);")},
    {true, "void set(global int p[]) { p[0] = 1; }\n" KERNEL("set(in);")},
    {true, "typedef int row[4];\nvoid set(global row p) { p[0] = 1; }\n" KERNEL("set(in);")},
    {true, "void set(int _kernel, global int *p) { *p = 1; }\n" KERNEL("set(0, in);")},
    {true, "#define SETTER(T) void set_##T(GLOBAL T *p) { p[0] = 1; }\nSETTER(int)\n" KERNEL("set_int(in);")},
    {true, "#define SETTER(T) void set(global T p[1]) { p[0] = 1; }\nSETTER(int)\n" KERNEL("set(in);")},
    {true, "#define SET(a, b) (a) = (b)\n" KERNEL("SET(out, in);")},
    {true, "#define PUT(p) \\\r\n vstore2(0, 0, p)\r\n" KERNEL("PUT(in);")},
    {true, "#define __constant __global\nvoid set(__constant int *p) { *p = 1; }\n" KERNEL("set(in);")},
    {true, "#define RUN(body) kernel void run(global const int *in) { body; }\nRUN(atomic_inc(in))"},
    {true, "-DCOUNT=atomic_inc"},
    {true, "int a() { return '{'; }\nvoid set(int *p) { *p = '}'; }\n" KERNEL("set(in);")},
    {true, KERNEL("for (n = 0; n < 4; n += 1) for (int *p = in; n; n--) ;")},
    {true, KERNEL("int a[] = {1, 2}, *p = in;")},
    {true, KERNEL("global const int *out_ = in; atomic_inc(out_);")},
    {true, KERNEL("{ global const int *out = in; atomic_inc(out); }")},
    {true, KERNEL("atomic_inc(out ? out : in);")},
    {true, KERNEL("atomic_compare_exchange_strong(out, in, 1);")},
    {true, KERNEL("__builtin_memcpy(in, out, 4);")},
    {true, KERNEL("read_pipe(source, in);")},
};

int main(void)
{
    int failures = 0;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        if (text_has_const_sink(CASES[i].text) != CASES[i].has_sink) {
            printf("%s:\n%s\n", CASES[i].has_sink ? "missed" : "false alarm", CASES[i].text);
            failures++;
        }
    }
    return failures != 0;
}
