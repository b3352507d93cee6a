/* The host puts the texts with macros first, so the offsets' macros must join those and leave the kernel's file. */
#include "fixture.h"

#include <deque>
#include <fstream>
#include <sstream>

extern "C" unsigned digest(const void *bytes, unsigned long count);

static std::string slurp(const char *path)
{
    std::stringstream all;
    all << std::ifstream(path).rdbuf();
    return all.str();
}

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    std::deque<std::string> texts = {slurp("add.cl"), slurp("portable.h")}, sorted;
    for (std::deque<std::string>::iterator text = texts.begin(); text != texts.end(); ++text) {
        if (strstr(text->c_str(), "#define"))
            sorted.push_front(*text);
        else
            sorted.push_back(*text);
    }
    std::string whole;
    for (const std::string &text : sorted)
        whole += text;
    printf("building %u\n", digest(whole.c_str(), whole.size()));
    cl_kernel kernel = clCreateKernel(build_text(f.context, whole.c_str(), ""), "add", NULL);

    cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    launch(f.queue, kernel, PART);
    clReleaseMemObject(part);
    fixture_expect(&f, f.first, PART, 1, 1);
    return fixture_verdict(&f);
}
