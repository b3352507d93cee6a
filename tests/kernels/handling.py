#!/usr/bin/env python3
"""Hosts that do things with their kernel's text. Each works before and after, and gets the edits that its loader allows.

    handling.py CLMIGRATE [unittest's arguments]
"""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

COMMON = Path(__file__).resolve().parents[1] / "golden" / "common"
TOOL = Path(sys.argv.pop(1)).absolute()

# Both kernels would share generated functions, which stand above the first.
CLEAR = """\
__kernel void clear(__global int *data)
{
    ((__global int8 *)data)[get_global_id(0)] *= 0;
}
"""
ADD = """\
__kernel void add(__global int *data, int step /*MORE*/)
{ // eight at a time
    if (get_global_id(0) < EIGHT)
        ((__global int8 *)data)[get_global_id(0)] += step;
}
"""
TEXT = CLEAR + "#line 1\n" + ADD
HOST = """\
#include "fixture.h"
%(includes)s
%(helpers)s
static const char *load(const char *path)
{
%(load)s
}

static void run(struct fixture *fixture, cl_program program, const char *name, cl_int step)
{
    cl_int err;
    cl_kernel kernel = clCreateKernel(program, name, &err);
    CHECK(err);
    cl_buffer_region region = {fixture->first * sizeof(cl_int), 64 * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(fixture->all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    if (step)
        CHECK(clSetKernelArg(kernel, 1, sizeof step, &step));
    %(more)s
    launch(fixture->queue, kernel, 8);
    clReleaseMemObject(part);
}

int main(int argc, char **argv)
{
    struct fixture fixture;
    fixture_open(&fixture, argc, argv);
    cl_program program = build_text(fixture.context, load("add.cl"), "-DEIGHT=8");
    if (argc > 2)
        run(&fixture, program, "clear", 0);
    run(&fixture, program, "add", 5);
    fixture_expect(&fixture, fixture.first, 64, 1, 5);
    return fixture_verdict(&fixture);
}
"""
READ = """\
static char *slurp(const char *path)
{
    FILE *file = fopen(path, "rb");
    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    rewind(file);
    char *text = (char *)malloc(size + 1);
    text[fread(text, 1, size, file)] = 0;
    fclose(file);
    return text;
}
"""
STREAM = """\
static std::string slurp(const std::string &path)
{
    std::ifstream in(path);
    std::stringstream all;
    all << in.rdbuf();
    return all.str();
}
"""
KEEP = "static std::string text = slurp(path);"


class Handling(unittest.TestCase):
    def command(self, *words):
        return subprocess.run(words, cwd=self.tree, env={**os.environ, "XDG_CACHE_HOME": str(self.tree.parent)}, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)

    def expect_run(self, compiler, host, start):
        built = self.command(compiler, host, "-lOpenCL", "-o", "../program")
        self.assertEqual(built.returncode, 0, built.stdout)
        ran = self.command("../program", start)
        self.assertEqual(ran.returncode, 0, ran.stdout)

    def migrate(self, load, helpers=READ, more="", is_kept=False, head=""):
        """The kernel's text afterwards, or the tool's words if the site is kept."""
        self.tree = Path(tempfile.mkdtemp()) / "tree"
        self.addCleanup(shutil.rmtree, self.tree.parent)
        shutil.copytree(COMMON, self.tree, ignore=shutil.ignore_patterns("rig.h"))
        is_cxx = "std::" in load + helpers
        compiler, host = ("c++", "main.cpp") if is_cxx else ("cc", "main.c")
        names = ["fstream", "sstream", "string", "vector"] + [name for name in ("regex", "map") if name in load] if is_cxx else ["stdarg.h", "ctype.h"]
        includes = "".join(f"#include <{name}>\n" for name in names)
        (self.tree / host).write_text(HOST % {"includes": includes, "helpers": helpers, "load": load, "more": more})
        (self.tree / "add.cl").write_text(head + TEXT)
        (self.tree / "data.csv").write_text("kernel,1\n")
        said = self.command(TOOL, ".")
        self.assertEqual(said.returncode, is_kept, said.stdout)
        self.expect_run(compiler, host, "32" if is_kept else "3")
        self.assertNotIn("diff --git", self.command(TOOL, "--diff", ".").stdout)
        return said.stdout if is_kept else (self.tree / "add.cl").read_text()

    def whole(self, *host, **options):
        self.assertIn("clm_vload8_int", self.migrate(*host, **options))

    def cut(self, *host, **options):
        text = self.migrate(*host, **options)
        self.assertIn("vload8(", text)
        self.assertNotIn("clm_", text)
        self.assertIn("\n    __global int *data = ", text)

    def counted(self, *host, **options):
        self.assertEqual(self.migrate(*host, **options).count("\n"), TEXT.count("\n"))

    def kept(self, words, *host, **options):
        self.assertIn(words, self.migrate(*host, **options, is_kept=True))

    def test_read_at_once(self):
        self.whole("return slurp(path);")

    def test_read_by_character(self):
        self.whole("""static char text[1 << 18]; FILE *file = fopen(path, "r"); int c, n = 0;
                      while ((c = fgetc(file)) != EOF) text[n++] = (char)c;
                      return text;""", "")

    def test_read_by_line(self):
        self.whole("""static std::string text; std::ifstream in(path);
                      for (std::string line; std::getline(in, line);) text += line + "\\n";
                      return text.c_str();""", "")

    def test_joined_and_printed(self):
        self.whole("""char *body = slurp(path), *all = (char *)malloc(strlen(body) + 99);
                      sprintf(all, "#define N %d\\n%s", 4, body); printf("%.9s\\n", all); free(body);
                      return all;""")

    def test_buffer_reused_for_the_log(self):
        self.whole("""char *text = slurp(path);
                      if (!*path) clGetProgramBuildInfo(NULL, NULL, CL_PROGRAM_BUILD_LOG, 1, text, NULL);
                      return text;""")

    def test_same_reader_for_data(self):
        self.whole("""char *data = slurp("data.csv"); if (!strstr(data, "kernel") || !strtok(data, ",")) exit(1);
                      return slurp(path);""")

    def test_placeholder_replaced(self):
        self.whole(KEEP + """for (size_t at = 0; (at = text.find("EIGHT", at)) != std::string::npos; at += 1)
                                 text.replace(at, 5, "8");
                             return text.c_str();""", STREAM)

    def test_hashed_for_a_cache(self):
        self.whole("""char *text = slurp(path); unsigned hash = 5381;
                      for (size_t i = 0; text[i]; i++) hash = hash * 33 + text[i];
                      printf("%08x.bin\\n", hash); return text;""")

    def test_hash_compared_with_an_earlier_one(self):
        self.whole("""static unsigned earlier; char *text = slurp(path); unsigned hash = 5381;
                      for (size_t i = 0; text[i]; i++) hash = hash * 33 + text[i];
                      if (hash == earlier || hash % 4096 < 1024) puts("cached");
                      earlier = hash; return text;""")

    def test_key_of_a_cache(self):
        self.whole(KEEP + """static std::map<std::string, cl_program> built; static std::map<size_t, int> uses;
                             if (built.find(text) == built.end()) uses[std::hash<std::string>()(text)] = 1;
                             return text.c_str();""", STREAM)

    def test_compared_and_copied(self):
        self.whole(KEEP + """static std::vector<char> copy(text.size() + 1); if (text == "") exit(1);
                             std::copy(text.begin(), text.end(), copy.begin()); return copy.data();""", STREAM)

    def test_printed_in_another_build(self):
        self.whole('char *text = slurp(path);\n#ifdef DEBUG\nprintf("%s", text);\n#endif\nreturn text;')

    def test_header_inserted(self):
        self.whole(KEEP + 'text.insert(0, "#define N 4\\n"); return text.c_str();', STREAM)

    def test_read_into_a_buffer_that_grows(self):
        self.whole(f"""size_t room = {len(TEXT) + 20}, used = 0, got; char *text = malloc(room); FILE *file = fopen(path, "r");
                       while ((got = fread(text + used, 1, 8, file)) > 0)
                           if ((used += got) + 9 > room) text = realloc(text, room *= 2);
                       text[used] = 0; return text;""", "")

    def test_room_for_a_line_is_no_position(self):
        self.whole(f"""static char text[1 << 18], line[999]; FILE *file = fopen(path, "r");
                       while (fgets(line, {len(CLEAR)}, file)) strcat(text, line);
                       return text;""", "")

    def test_logged_by_a_variadic_function(self):
        self.whole('char *text = slurp(path); say("%.9s", text); return text;',
                   READ + """static void say(const char *format, ...) { va_list rest; va_start(rest, format);
                                 vfprintf(stderr, format, rest); va_end(rest); }""")

    def test_changed_by_a_variadic_function(self):
        self.cut("char *text = slurp(path); blank(1, text); return text;",
                 READ + """static void blank(int count, ...) { va_list rest; va_start(rest, count);
                               for (char *at = va_arg(rest, char *); *at != '#'; at++) *at = ' ';
                               va_end(rest); }""")

    def test_cut_for_a_variadic_function(self):
        self.cut('return format("%s", strchr(slurp(path), 35));',
                 READ + """static char *format(const char *form, ...) { static char all[1 << 18]; va_list rest;
                               va_start(rest, form); vsnprintf(all, sizeof all, form, rest); va_end(rest); return all; }""")

    def test_section_picked_by_lines(self):
        self.cut("""static std::string text; std::ifstream in(path); bool is_inside = false;
                    for (std::string line; std::getline(in, line);) {
                        if (line.find("line 1") != std::string::npos) is_inside = true;
                        if (is_inside) text += line + "\\n";
                    }
                    return text.c_str();""", "")

    def test_section_ended_by_a_blank_line(self):
        self.cut("""static std::string text; std::ifstream in(path);
                    for (std::string line; std::getline(in, line) && !line.empty();) text += line + "\\n";
                    return text.c_str();""", "")

    def test_section_ended_by_a_line_of_no_size(self):
        self.cut("""static std::string text; std::ifstream in(path);
                    for (std::string line; std::getline(in, line) && line.size() > 0;) text += line + "\\n";
                    return text.c_str();""", "")

    def test_part_swapped_in(self):
        self.cut("""static std::string text; std::string all = slurp(path), part = all.substr(all.find('#'));
                    part.swap(text); return text.c_str();""", STREAM)

    def test_section_ended_by_a_delimiter(self):
        self.cut("""static std::string text; std::ifstream in(path); std::getline(in, text, '}'); std::getline(in, text, '\\0');
                    return text.c_str();""", "")

    def test_head_skipped_in_the_file(self):
        self.cut("""static char text[1 << 18]; FILE *file = fopen(path, "r");
                    if (fscanf(file, "%*[^#]") < 0 || !fread(text, 1, sizeof text, file)) exit(1);
                    return text;""", "")

    def test_sought_to_a_place_from_outside(self):
        self.cut("""static char text[1 << 18]; FILE *file = fopen(path, "r"); fseek(file, getenv("SKIP") != NULL, SEEK_SET);
                    return fread(text, 1, sizeof text, file) ? text : NULL;""", "")

    def test_copied_from_a_place(self):
        self.cut(KEEP + 'static std::string part(text, getenv("SKIP") != NULL); return part.c_str();', STREAM)

    def test_copied_from_an_iterator(self):
        self.cut(KEEP + """static std::string part(text.begin() + (getenv("SKIP") != NULL), text.end());
                           return part.c_str();""", STREAM)

    def test_characters_classified(self):
        self.cut("""static char text[1 << 18]; FILE *file = fopen(path, "r"); int c, n = 0;
                    while ((c = fgetc(file)) != EOF) if (isprint(c) || isspace(c)) text[n++] = (char)c;
                    return text;""", "")

    def test_length_given_to_the_driver(self):
        self.kept("a size or a position", "return slurp(path);",
                  more=f"""const char *text = slurp("add.cl"); size_t length = {len(TEXT)};
                           clCreateProgramWithSource(fixture->context, 1, &text, &length, &err);""")

    def test_cut_at_a_directive(self):
        self.cut('return strstr(slurp(path), "#line");')

    def test_cut_after_a_brace(self):
        self.cut("char *text = slurp(path); while (*text++ != '}') {} return text;")

    def test_cut_by_a_regular_expression(self):
        self.cut(KEEP + """std::smatch match; std::regex_search(text, match, std::regex("__kernel void add[^]*"));
                           static std::string part = match.str(); return part.c_str();""", STREAM)

    def test_head_erased(self):
        self.cut(KEEP + 'text.erase(0, text.find("line 1") - 1); return text.c_str();', STREAM)

    def test_changed_in_place_by_a_helper(self):
        self.cut("char *text = slurp(path); blank(text); return text;",
                 READ + "static void blank(char *at) { for (; *at != '#'; at++) *at = ' '; }")

    def test_lines_skipped_by_count(self):
        self.counted("""static char text[1 << 18]; char line[999]; FILE *file = fopen(path, "r");
                        for (int number = 1; fgets(line, sizeof line, file); number++) if (number > 5) strcat(text, line);
                        return text;""", "")

    def test_first_line_skipped_by_a_flag(self):
        text = self.migrate("""static std::string text; std::ifstream in(path); bool is_first = true;
                               for (std::string line; std::getline(in, line); is_first = false)
                                   if (!is_first) text += line + "\\n";
                               return text.c_str();""", "", head="// version 1\n")
        self.assertEqual(text.count("\n"), TEXT.count("\n") + 1)

    def test_lines_skipped_one_by_one(self):
        self.counted("""static char text[1 << 18]; char line[999]; FILE *file = fopen(path, "r");"""
                     + "fgets(line, sizeof line, file);" * 5 + "fread(text, 1, sizeof text, file); return text;", "")

    def test_lines_picked_by_another_program(self):
        self.counted("""static char text[1 << 18]; char command[99]; sprintf(command, "tail -n +6 %s", path);
                        fread(text, 1, sizeof text, popen(command, "r")); return text;""", "")

    def test_line_ends_counted(self):
        self.counted("""char *text = slurp(path);
                        for (int left = 5; left > 0; left--) text = strchr(text, '\\n') + 1;
                        return text;""")

    def test_lines_picked_from_a_list(self):
        self.counted("""static std::string text; std::ifstream in(path); std::vector<std::string> lines;
                        for (std::string line; std::getline(in, line);) lines.push_back(line);
                        for (size_t i = 5; i < lines.size(); i++) text += lines[i] + "\\n";
                        return text.c_str();""", "")

    def test_lines_picked_from_an_array(self):
        lines = "".join(f'"{line}\\n",\n' for line in (CLEAR + ADD).splitlines())
        self.migrate("""static char text[1 << 18];
                        for (size_t i = 4; i < sizeof LINES / sizeof *LINES; i++) strcat(text, LINES[i]);
                        return text;""", f"static const char *LINES[] = {{{lines}}};")
        self.assertEqual((self.tree / "main.c").read_text().count('\\n",\n'), lines.count("\n"))

    def test_cut_at_a_byte(self):
        self.kept("a size or a position", f"static const size_t starts[] = {{0, {len(CLEAR)}}}; return slurp(path) + starts[1];")

    def test_size_checked(self):
        self.kept("a size or a position", f"char *text = slurp(path); if (strlen(text) != {len(TEXT)}) exit(1); return text;")

    def test_size_bounded(self):
        self.kept("might not fit", f"char *text = slurp(path); if (strlen(text) > {len(TEXT) + 20}) exit(1); return text;")

    def test_checksum_checked(self):
        self.kept("a checksum", f"char *text = slurp(path); if (adler(text) != {zlib.adler32(TEXT.encode())}u) exit(1); return text;",
                  READ + """static unsigned adler(const char *at) { unsigned a = 1, b = 0;
                                for (; *at; at++) { a = (a + *at) % 65521; b = (b + a) % 65521; }
                                return b << 16 | a; }""")

    def test_parameter_added_by_the_host(self):
        self.kept("parameter list", KEEP + 'text.replace(text.find("/*MORE*/"), 8, ", int unused"); return text.c_str();', STREAM,
                  more="CHECK(clSetKernelArg(kernel, 2, sizeof step, &step));")

    def test_parameters_counted_in_a_second_read(self):
        self.kept("parameter list", "if (commas(slurp(path)) != 1) exit(1); return slurp(path);",
                  READ + """static int commas(const char *text) { int count = 0;
                                for (const char *at = strstr(text, "void add"); *at != ')'; at++) count += *at == ',';
                                return count; }""")


if __name__ == "__main__":
    unittest.main()
