"""The hooks, run by the real pre-commit from a file:// URL of this repository, with no clmigrate on the PATH."""
import re
import shutil
import unittest

from fixture import KERNEL, PROGRAM, REPOSITORY, TOOL, TreeTest


class Hooks(TreeTest):
    def publish(self):
        """A repository of the working tree as it is, committed or not."""
        for name in ["CMakeLists.txt", ".pre-commit-hooks.yaml"]:
            shutil.copy(REPOSITORY / name, self.tree)
        for name in ["hooks", "packaging", "rewriter", "rules", "runtime_shim"]:
            shutil.copytree(REPOSITORY / name, self.tree / name)
        self.git("init", "-q")
        self.commit()
        return self.tree.as_uri(), self.git("rev-parse", "HEAD").stdout.strip()

    def commit(self, status=0):
        self.git("add", ".")
        return self.git("commit", "-qm", "Change", status=status).stderr

    def test_from_a_url(self):
        url, revision = self.publish()
        self.environment.update(PRE_COMMIT_HOME=str(self.home / "pre-commit"), CMAKE_BUILD_TYPE="Unoptimised")

        def use(hook):
            self.write({".pre-commit-config.yaml": f"repos:\n- repo: {url}\n  rev: {revision}\n  hooks:\n  - id: {hook}\n"})

        self.new_tree(PROGRAM)
        self.git("init", "-q")
        self.run_command("pre-commit", "install")
        use("clmigrate-check")
        self.assertRegex(self.commit(status=1), "(?s)building once.*1 site to migrate")
        self.assertEqual(self.read("scale.cl"), KERNEL)

        use("clmigrate")
        said = self.commit(status=1)
        self.assertIn("files were modified by this hook", said)
        self.assertNotIn("building", said)
        self.assert_migrated()
        self.assertIn("Passed", self.commit())

        self.write({"scale.cl": self.read("scale.cl").replace("data[get_global_id(0)] *= 2;", "int4 v = *(__global int4 *)data;\n    data[0] = v.x + v.w;")})
        self.assertIn("rewrote scale.cl", self.commit(status=1))
        self.assertIn("vload4", self.read("scale.cl"))

    def test_a_new_libclang_has_it_built_again(self):
        """cmake is a stand-in, whose product prints the libclang that it was built with."""
        self.write({"llvm/include/clang-c/Index.h": "", "llvm/lib/libclang.so": "19.1", "bin/cmake": """#!/bin/sh
            [ "$1" = -S ] || exit 0
            mkdir -p "$4/bin" "$4/lib"
            printf '#!/bin/sh\\necho %s\\n' "$(cat "${5#*=}/lib/libclang.so")" >"$4/bin/clmigrate"
            chmod +x "$4/bin/clmigrate"
        """})
        (self.tree / "bin/cmake").chmod(0o755)
        self.environment.update(PATH=f"{self.tree}/bin:{self.environment['PATH']}", CLMIGRATE_LLVM_ROOT=str(self.tree / "llvm"))

        def run():
            done = self.run_command(REPOSITORY / "hooks/clmigrate")
            return done.stdout, "building once" in done.stderr

        self.assertEqual([run(), run()], [("19.1\n", True), ("19.1\n", False)])
        self.write({"llvm/lib/libclang.so": "19.1.7"})
        self.assertEqual([run(), run()], [("19.1.7\n", True), ("19.1.7\n", False)])

    def test_missing_packages_are_named(self):
        said = self.run_command(REPOSITORY / "hooks/clmigrate", ".", env={"PKG_CONFIG_LIBDIR": str(self.home)}, status=2).stderr
        self.assertRegex(said, "apt-get install .*libglib2.0-dev libjansson-dev")

    def test_the_manual_s_plain_git_hook(self):
        hook, = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", (REPOSITORY / "docs/ci-and-hooks.md").read_text(), re.S)
        self.environment["PATH"] += f":{TOOL.parent}"
        self.git("init", "-q")
        self.write({**PROGRAM, ".git/hooks/pre-commit": hook})
        (self.tree / ".git/hooks/pre-commit").chmod(0o755)
        self.assertIn("1 site to migrate", self.commit(status=1))
        self.clmigrate(".")
        self.commit()


if __name__ == "__main__":
    unittest.main()
