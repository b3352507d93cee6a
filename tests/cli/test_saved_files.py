"""A file as people really save it gives the same result as a clean one, or a message that names the cause."""
import unittest

from fixture import HOST, KERNEL, PROGRAM, TreeTest, second_program


def commented(comment):
    return lambda text: text.replace(b"Doubles", comment).replace(b"size_t count = 8;", b"size_t count = 8; // " + comment)


class SameResult(TreeTest):
    def setUp(self):
        super().setUp()
        self.write(PROGRAM)
        self.clmigrate(".")
        self.clean = self.snapshot()

    def migrated(self, files):
        self.new_tree(files)
        self.clmigrate(".")
        self.clmigrate("--check", ".")
        return self.snapshot()

    def test_saving_and_migrating_commute(self):
        for way, save in {
            "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
            "mixed line ends": lambda text: text.replace(b"*/\n", b"*/\r\n", 1).replace(b".h>\n", b".h>\r\n"),
            "byte order mark": lambda text: b"\xef\xbb\xbf" + text,
            "Latin-1": commented("Verdoppelt gr\u00f6\u00dfere".encode("latin-1")),
            "Shift-JIS": commented("\u8868\u793a\u3092\u4e8c\u500d".encode("shift-jis")),
            "no final newline": lambda text: text.rstrip(),
            "tabs": lambda text: text.replace(b"    ", b"\t"),
            "continuations": lambda text: text.replace(b"static void scale_tile", b"static \\\nvoid scale_tile").replace(b" *= ", b" \\\n*= "),
        }.items():
            with self.subTest(way):
                self.assertEqual(self.migrated({name: save(text.encode()) for name, text in PROGRAM.items()}),
                                 {name: save(text) for name, text in self.clean.items()})

    def test_names(self):
        for host, kernel in [("host.cc", "scale.CL"), ("host.cxx", "scale.ocl"), ("mon d\u00e9mo/h\u00f4te 1.c", "mon d\u00e9mo/scale.cl")]:
            with self.subTest(host):
                result = self.migrated({host: HOST.replace("scale.cl", kernel.split("/")[-1]), kernel: KERNEL})
                self.assertEqual(result[kernel], self.clean["scale.cl"])
                self.assert_migrated(host, kernel)

    def test_included_parts(self):
        result = self.migrated({"main.c": '#include "host.inl"\n', "host.inl": HOST, "scale.cl": '#include "scale.clh"\n', "scale.clh": KERNEL})
        self.assertEqual(result["host.inl"], self.clean["host.c"].replace(b"static cl_int clm_", b"static __inline cl_int clm_"))
        self.assertEqual(result["scale.clh"], self.clean["scale.cl"])


class NamedCause(TreeTest):
    def assert_refused(self, damaged, said):
        self.new_tree({**PROGRAM, **damaged, **second_program("sound")})
        before = self.snapshot()
        self.assertRegex(self.clmigrate(".", status=1).stdout, said)
        self.assertEqual([self.snapshot()[name] for name in PROGRAM], [before[name] for name in PROGRAM])
        self.assert_migrated("sound/host.c", "sound/grow.cl")

    def test_utf_16(self):
        for encoding in ["utf-16", "utf-16-be"]:
            self.assert_refused({"host.c": HOST.encode(encoding)}, r"host\.c:1:1: warning: .*UTF-16")
        self.assert_refused({"scale.cl": KERNEL.encode("utf-16")}, r"scale\.cl:1:1: warning: .*UTF-16")

    def test_lines_that_end_in_cr_alone(self):
        self.assert_refused({"host.c": HOST.replace("\n", "\r").encode()}, r"host\.c:1:1: warning: .*CR alone")
        self.assert_refused({"scale.cl": KERNEL.replace("\n", "\r").encode()}, r"scale\.cl:1:1: warning: .*CR alone")

    def test_an_unreadable_setter_keeps_the_group(self):
        setter = 'void f(void) { clSetKernelArg(clCreateKernel(program, "scale", 0), 0, 8, &whole); }'
        self.assert_refused({"more.c": setter.encode("utf-16")}, r"more\.c.*\[kept-input\]")

    def test_binary_kernel(self):
        self.assert_refused({"scale.cl": bytes(range(256)) * 9}, r"scale\.cl:1:1: warning: .*binary")

    def test_oversized_file(self):
        self.assert_refused({"host.c": HOST + "\n" * (33 << 20)}, r"host\.c:1:1: warning: .*limit of 32 MiB")

    def test_merge_conflict(self):
        conflict = "<<<<<<< ours\n    size_t count = 8;\n=======\n    size_t count = 4;\n>>>>>>> theirs\n"
        self.assert_refused({"host.c": HOST.replace("    size_t count = 8;\n", conflict)}, r"host\.c:16:1: warning: .*merge conflict")
        self.assert_refused({"scale.cl": KERNEL.replace("{\n", "{\n" + conflict)}, r"scale\.cl:4:1: warning: .*merge conflict")

    def test_only_errors_that_hide_something_are_reported(self):
        self.write({**PROGRAM, "broken.c": '#include <CL/cl.h>\n#include "absent.h"\nvoid f(cl_mem m) { unknown_type x = m; }\n'})
        self.clmigrate(".")
        self.write({"broken.c": '#include <CL/cl.h>\nvoid f(cl_mem m) { if (+) clEnqueueUnmapMemObject(0 m); }\n'})
        self.assertRegex(self.clmigrate(".", status=1).stdout, r"broken\.c:2:\d+: warning: .*\[input-syntax\]")


if __name__ == "__main__":
    unittest.main()
