"""An installed copy works from anywhere, with no part of the checkout."""
import shutil
import unittest

from fixture import BUILD, PROGRAM, TreeTest

INSTALLED = ["share/man/man1/clmigrate.1", "share/bash-completion/completions/clmigrate", "share/zsh/vendor-completions/_clmigrate",
             "share/fish/vendor_completions.d/clmigrate.fish", "share/doc/clmigrate/docs/rules.md"]


class Package(TreeTest):
    def pack(self, generator, pattern):
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.home / "packages")
        package, = (self.home / "packages").glob(pattern)
        return package

    def assert_works_after_moving(self, prefix):
        prefix = prefix.rename(self.home / "moved elsewhere")
        self.assertEqual([name for name in INSTALLED if not (prefix / name).is_file()], [])
        (self.home / "link").symlink_to(prefix / "bin/clmigrate")
        self.write(PROGRAM)
        self.run_command(self.home / "link", ".")
        self.assert_migrated()
        self.run_command("cc", "host.c", "-o", "program", "-lOpenCL")
        self.run_command(self.home / "link", "run", "--", "./program", "3")

    def test_archive(self):
        self.run_command("tar", "-xf", self.pack("TGZ", "*.tar.gz"), "-C", self.home)
        prefix, = self.home.glob("clmigrate-*")
        self.assert_works_after_moving(prefix)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
    def test_debian_package(self):
        package = self.pack("DEB", "*.deb")
        depends = self.run_command("dpkg-deb", "--field", package, "Depends").stdout
        for name in [r"libclang1-\d+", r"libclang-common-\d+-dev", "opencl-c-headers", "libglib2.0", "libjansson4", "libyaml", "libpcre2-8", "libdw1"]:
            self.assertRegex(depends, name)
        self.run_command("dpkg-deb", "--extract", package, self.home / "root")
        self.assert_works_after_moving(self.home / "root/usr")


if __name__ == "__main__":
    unittest.main()
