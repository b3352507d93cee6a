"""Composes a program from a seed: a few steps, each a function that works on slices or on whole buffers.

To keep a program cheap, the seeds of one family stand in one host file and share a tool run, a compilation and a process.
The family picks the language, the layout and the kinds of idiom; all else depends on the seed alone. Lines are built with
a tab for each level, and laid out at the end.
"""
import dataclasses
import random
import re

from idioms import (BINDINGS_HANDLES, BINDINGS_HEAD, BINDINGS_SETTERS, CALL_CHECKS, CONDITIONS, CREATION_CHECKS,
                    DEEPEST_CHAIN, DEFINITIONS, OPAQUE_REGIONS, REGIONS, RELEASES, RELEASES_WITH_EFFECTS, SETTERS,
                    SETTERS_WITH_EFFECTS, SIZELESS_REGIONS, UNCHECKED_STYLES)

FAMILY_SIZE = 20
LOCAL_HANDLES = ["declared", "declared", "hoisted"]
STORED_HANDLES = ["field", "element", "returned"]


@dataclasses.dataclass(frozen=True)
class Family:
    stores: bool = False  # handles in fields and arrays, and generic launchers
    effects: bool = False  # helpers and macros that do more than their name says
    chains: bool = False  # deep calls
    variants: bool = False  # #if branches
    hidden_sites: bool = False  # creations in those branches
    second_host: bool = False  # another `main` that builds the same kernels
    bindings: bool = False

    def is_plain(self):
        """Whether all of it must take the direct form."""
        return not (self.stores or self.effects or self.chains or self.variants)


FAMILIES = [Family(), Family(stores=True, effects=True, chains=True, variants=True, second_host=True),
            Family(bindings=True), Family(effects=True), Family(variants=True), Family(stores=True, chains=True),
            Family(second_host=True), Family(variants=True, hidden_sites=True), Family(bindings=True, stores=True),
            Family(chains=True, effects=True, second_host=True)]


def family_of(seed):
    return FAMILIES[(seed - 1) // FAMILY_SIZE % len(FAMILIES)]


def indented(lines):
    return [line if line.startswith("#") else "\t" + line for line in lines]


class Step:
    """One function."""

    def __init__(self, dice, name, family):
        self.dice, self.name, self.family = dice, name, family
        self.style = dice.choice(list(CALL_CHECKS))
        self.names = 0
        self.hoisted = []
        self.checks_creations = self.style not in UNCHECKED_STYLES
        self.sizeless = set()
        scene = dice.choice(["scene->", ""])
        self.queue, self.left, self.right = (scene + word for word in ("queue", "left", "right"))
        self.step_up, self.blend = scene + "step_up", scene + "blend"

    def fresh(self, word):
        self.names += 1
        return f"{word}{self.names}"

    def sometimes(self, is_allowed, chance=0.25):
        return is_allowed and self.dice.random() < chance

    def pick(self, plain, with_effects):
        idioms = with_effects if self.sometimes(self.family.effects) else plain
        return idioms[self.dice.choice(list(idioms))]

    def in_some_builds(self, lines, otherwise=None):
        other = ["#else", *otherwise] if otherwise else []
        return [self.dice.choice(CONDITIONS), *lines, *other, "#endif"]

    def checked(self, call):
        return [line.format(call) for line in CALL_CHECKS[self.style]]

    def hold(self):
        """Returns how a handle is held, its name, and what precedes it where it is created."""
        kind = self.dice.choice(LOCAL_HANDLES + (STORED_HANDLES if self.family.stores else []))
        name = self.fresh("tile")
        declarations = {"hoisted": f"cl_mem {name} = NULL;", "element": f"cl_mem {name}[2];",
                        "field": f"struct {{ int tag; cl_mem buffer; }} {name};"}
        self.hoisted += [declarations[kind]] if kind in declarations else []
        handle = {"field": f"{name}.buffer", "element": f"{name}[1]"}.get(kind, name)
        return kind, handle, "" if kind in declarations else "cl_mem "

    def create(self, parent, start):
        kind, handle, declarator = self.hold()
        start = f"PADDED({start})" if self.sometimes(self.family.variants) else start
        origin = self.dice.choice([f"({start}) * WORD", f"sizeof(cl_uint) * ({start})", f"({start}) << 2"])
        origin = f"counted({origin})" if self.sometimes(self.family.effects) else origin
        if kind == "returned":
            return handle, [f"cl_mem {handle} = carve({parent}, {origin}, TILE * WORD);"]
        region = self.dice.choice([name for name in REGIONS if name not in OPAQUE_REGIONS or self.family.stores])
        self.sizeless |= {handle} if region in SIZELESS_REGIONS else set()
        lines, argument = REGIONS[region]
        words = {"r": self.fresh("part"), "o": origin, "s": "TILE * WORD"}
        creation = (f"{declarator}{handle} = clCreateSubBuffer({parent}, CL_MEM_READ_WRITE, "
                    f"CL_BUFFER_CREATE_TYPE_REGION, {argument.format(**words)}, &status)")
        checks = [line.format(creation, handle) for line in CREATION_CHECKS[self.style]]
        return handle, [line.format(**words) for line in lines] + checks

    def release(self, handle):
        return [line.format(handle) for line in self.pick(RELEASES, RELEASES_WITH_EFFECTS)]

    def launch(self, kernel, arguments, items):
        """`arguments` holds a buffer's name, or None for the scalar."""
        scalar, count = self.fresh("value"), self.fresh("items")
        lines = [f"cl_uint {scalar} = {self.dice.randrange(1, 99)};", f"size_t {count} = {items};"]
        if len(arguments) == 2 and self.sometimes(self.family.chains, 0.5):
            relay = f"relay{self.dice.randrange(DEEPEST_CHAIN + 1)}"
            return lines + self.checked(f"{relay}({self.queue}, {kernel}, {arguments[0]}, {scalar}, {count})")
        if len(arguments) == 2 and self.sometimes(self.family.effects):
            return lines + [f"RUN_STEP({self.queue}, {kernel}, {arguments[0]}, {scalar}, {count});"]
        if self.sometimes(self.family.stores):
            sizes = ", ".join("sizeof(cl_mem)" if name else "WORD" for name in arguments)
            values = ", ".join(f"&{name or scalar}" for name in arguments)
            lines += [f"const size_t {count}_sizes[] = {{{sizes}}};", f"const void *{count}_values[] = {{{values}}};"]
            return lines + self.checked(
                f"launch({self.queue}, {kernel}, {count}, {len(arguments)}, {count}_sizes, {count}_values)")

        counter = self.fresh("index") if self.dice.random() < 0.25 else None
        lines += [f"cl_uint {counter} = 0;"] if counter else []
        has_sides = len(arguments) == 3 and self.sometimes(self.family.variants, 0.15)
        order = list(enumerate(arguments))
        for index, name in order if counter else self.dice.sample(order, len(order)):
            written = f"{counter}++" if counter else self.dice.choice([index, f"ARG_{index}"])
            written = f"SIDE({index})" if has_sides and name and not counter else written
            setter = self.pick(SETTERS, SETTERS_WITH_EFFECTS) if name else "clSetKernelArg({k}, {i}, WORD, &{b})"
            lines += self.checked(setter.format(k=kernel, i=written, b=name or scalar))
        return lines + self.checked(
            f"clEnqueueNDRangeKernel({self.queue}, {kernel}, 1, NULL, &{count}, NULL, 0, NULL, NULL)")

    def transfer(self, tile, other):
        queue, host = self.queue, self.fresh("host")
        at = self.dice.choice(["0", "WORD", "3 * WORD", "WORD << 3", "TILE * WORD - 8 * WORD"] +
                              ["first ? 16 : 16"] * self.family.stores)
        data = f"cl_uint {host}[8] = {{{self.dice.randrange(999)}, 2, 3, 4, 5, 6, 7, 8}};"
        tail = "0, NULL, NULL"
        kind = self.dice.choice(["write", "read", "copy in", "copy out", "fill", "map", "rect"])
        if kind == "write":
            return [data] + self.checked(f"clEnqueueWriteBuffer({queue}, {tile}, CL_TRUE, {at}, 32, {host}, {tail})")
        if kind == "read":
            read = f"clEnqueueReadBuffer({queue}, {tile}, CL_TRUE, {at}, 32, {host}, {tail})"
            return [data] + self.checked(read) + [f"take_in({host}, 8);"]
        if kind == "copy in":
            return self.checked(f"clEnqueueCopyBuffer({queue}, {other}, {tile}, WORD, {at}, 32, {tail})")
        if kind == "copy out":
            return self.checked(f"clEnqueueCopyBuffer({queue}, {tile}, {other}, {at}, 0, 32, {tail})")
        if kind == "fill":
            return [data] + self.checked(f"clEnqueueFillBuffer({queue}, {tile}, {host}, WORD, {at}, 32, {tail})")
        if kind == "rect":
            corners = f"const size_t {host}_at[3] = {{8, 2, 0}}, {host}_zero[3] = {{0}}, {host}_size[3] = {{16, 2, 1}};"
            return [data, corners] + self.checked(f"clEnqueueWriteBufferRect({queue}, {tile}, CL_TRUE, {host}_at, "
                                                  f"{host}_zero, {host}_size, 32, 0, 0, 0, {host}, {tail})")
        return [f"cl_uint *{host} = clEnqueueMapBuffer({queue}, {tile}, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, {at}, 32, "
                f"{tail}, NULL);", f"{host}[1] += {host}[7];",
                *self.checked(f"clEnqueueUnmapMemObject({queue}, {tile}, {host}, {tail})")]

    def action(self, tile, other):
        kind = self.dice.choice(["step", "step", "blend", "transfer", "transfer"] if other else ["step"])
        if kind == "transfer" and not (self.family.is_plain() and {tile, other} & self.sizeless):
            return self.transfer(tile, other)
        if kind == "blend":
            return self.launch(self.blend, [None, *self.dice.sample([tile, other], 2)], "TILE")
        return self.launch(self.step_up, [tile, None], "TILE / 4")

    def aside(self, tile, other):
        """Something that only some builds do while a slice lives, or that changes what its parent's name means."""
        if self.sometimes(self.family.effects, 0.3):
            return ["swap_sides(scene);", *self.action(tile, other), "swap_sides(scene);"]
        if not self.sometimes(self.family.variants, 0.6):
            return []
        kind = self.dice.choice(["action", "either", "helper", "swap"])
        if kind == "helper":
            return [f"clear_edge({self.queue}, {tile});"]
        if kind == "swap":
            swap = self.in_some_builds(["swap_sides(scene);"])
            return [*swap, *self.action(tile, other), *swap]
        return self.in_some_builds(self.action(tile, other), self.action(tile, other) if kind == "either" else None)

    def on_slices(self):
        loops = self.dice.random() < 0.4
        start = f"first + {self.dice.randrange(1, 4)} * TILE" + (" + t * TILE" if loops else "")
        parents = [self.dice.choice([self.left, self.right]) for _ in range(2)]
        tile, lines = self.create(parents[0], start)
        other, more = self.create(parents[1], f"{start} + 8 * TILE") if self.dice.random() < 0.7 else (None, [])
        lines += more + (self.launch(self.blend, [None, tile, other], "TILE") if other else [])
        lines += self.aside(tile, other)
        for _ in range(self.dice.randrange(0 if other else 1, 3)):
            lines += self.action(tile, other)
        lines += self.release(tile) + (self.release(other) if other else [])
        return ["for (size_t t = 0; t < 3; t++) {", *indented(lines), "}"] if loops else lines

    def on_whole_buffers(self):
        if self.dice.random() < 0.5:
            return self.launch(self.blend, [None, *self.dice.sample([self.left, self.right], 2)], "WORDS")
        return self.launch(self.step_up, [self.dice.choice([self.left, self.right]), None], "WORDS / 4")

    def function(self, has_slices):
        parts = [self.on_slices] * has_slices + [self.dice.choice([self.on_slices, self.on_whole_buffers])]
        body = []
        for part in self.dice.sample(parts, len(parts)):
            may_hide = self.family.hidden_sites if part == self.on_slices else self.family.variants
            body += [*(self.in_some_builds(part()) if self.sometimes(may_hide, 0.4) else part()), ""]
        text = "\n".join(body)

        def uses(word):
            return re.search(rf"(?<![>\w]){word}\b", text)

        head = ["cl_int err = CL_SUCCESS;"] + ["cl_int status;"] * bool(uses("status"))
        head += ["cl_buffer_region region;"] * bool(uses("region")) + ["(void)first;"] * (not uses("first"))
        for kind, word in [("cl_command_queue", "queue"), ("cl_kernel", "step_up"), ("cl_kernel", "blend"),
                           ("cl_mem", "left"), ("cl_mem", "right")]:
            head += [f"{kind} {word} = scene->{word};"] * bool(uses(word))
        return [f"static cl_int {self.name}(struct scene *scene, size_t first)", "{",
                *indented(head + self.hoisted + body), *["done:"] * bool(uses("done")), "\treturn err;", "}", ""]


class BindingsStep:
    """The same in the C++ bindings."""

    def __init__(self, dice, name, family):
        self.dice, self.name, self.family = dice, name, family
        self.checks_creations = True

    def create(self, name, parent, start):
        creation = f"{parent}.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &{name}_part)"
        region = f"const cl_buffer_region {name}_part{{({start}) * WORD, TILE * WORD}};"
        if self.family.stores and self.dice.random() < 0.5:
            return f"{name}.back()", [region, f"std::vector<cl::Buffer> {name};", f"{name}.push_back({creation});"]
        return name, [region, self.dice.choice(BINDINGS_HANDLES).format(name, creation)]

    def launch(self, kernel, arguments, items):
        values = [name or f"cl_uint{{{self.dice.randrange(1, 99)}}}" for name in arguments]
        setter = self.dice.choice(BINDINGS_SETTERS)
        return [*(setter.format(k=kernel, i=index, b=value) for index, value in enumerate(values)),
                f"CHECK(queue.enqueueNDRangeKernel({kernel}, cl::NullRange, cl::NDRange({items})));"]

    def function(self, has_slices):
        body = ["cl::CommandQueue queue(scene->queue, true);", "cl::Kernel step_up(scene->step_up, true);",
                "cl::Kernel blend(scene->blend, true);", "cl::Buffer left(scene->left, true), right(scene->right, true);"]
        if has_slices or self.dice.random() < 0.5:
            tile, lines = self.create("tile", "left", "first + (t + 1) * TILE")
            other, more = self.create("other", self.dice.choice(["left", "right"]), "first + (t + 8) * TILE")
            lines += more + self.launch("blend", [None, tile, other], "TILE")
            lines += self.dice.choice([self.launch("step_up", [other, None], "TILE / 4"),
                                       [f"CHECK(queue.enqueueCopyBuffer({tile}, {other}, WORD, 0, 32));"],
                                       [f"CHECK(queue.enqueueFillBuffer({tile}, cl_uint{{7}}, WORD << 1, 32));"]])
            body += ["for (size_t t = 0; t < 2; t++) {", *indented(lines), "}"]
        body += ["(void)first;", *self.launch("blend", [None, "right", "left"], "WORDS"), "return CL_SUCCESS;"]
        return [f"static cl_int {self.name}(struct scene *scene, size_t first)", "{", *indented(body), "}", ""]


def lay_out(dice, lines):
    text = "\n".join(line.rstrip() for line in lines) + "\n"
    if dice.random() < 0.2:
        text = re.sub(r"(?m)^(\t+)((?:if|for) .*) \{$", r"\1\2\n\1{", text)
    text = text.replace("\t", dice.choice(["    ", "  ", "\t"]))
    return text.replace("\n", dice.choice(["\n", "\n", "\n", "\r\n"]))


def program(seed, family):
    """Returns the lines of its functions, those that run them, and whether it checks every creation."""
    dice = random.Random(seed)
    kind = BindingsStep if family.bindings else Step
    steps = [kind(dice, f"program{seed}_step{number}", family) for number in range(dice.randrange(1, 4))]
    functions = [line for number, step in enumerate(steps) for line in step.function(has_slices=number == 0)]
    calls = [f"CHECK({step.name}(scene, first));" for step in steps + dice.sample(steps, 1)]
    return functions, calls, all(step.checks_creations for step in steps)


def definitions_for(lines):
    text, found = "\n".join(lines), []
    for name, definition in reversed(DEFINITIONS.items()):
        if re.search(rf"\b{name}\(", text):
            found = [*definition, "", *found]
            text += "\n".join(definition)
    return found


def host(seeds, family):
    functions, table, cases = [], [], []
    for seed in seeds:
        lines, calls, checks_creations = program(seed, family)
        functions += lines
        table.append(f"{{{seed}, {int(checks_creations)}}},")
        cases += [f"case {seed}:", *indented([*calls, "break;"])]
    head = ["#define CL_HPP_ENABLE_EXCEPTIONS"] * family.bindings + BINDINGS_HEAD * family.bindings
    cases = ["switch (seed) {", *cases, "}"]
    if family.bindings:
        cases = ["try {", *indented(cases), "} catch (const cl::Error &error) {", "\treturn error.err();", "}"]
    return lay_out(random.Random((seeds[0] - 1) // FAMILY_SIZE), [
        *head, '#include "frame.h"', "", "enum { ARG_0, ARG_1, ARG_2 };", "", *definitions_for(functions), *functions,
        "static const struct program *programs(void)", "{", "\tstatic const struct program all[] = {",
        *indented(indented([*table, "{0, 0}"])), "\t};", "\treturn all;", "}", "",
        "static cl_int run_steps(struct scene *scene, int seed, size_t first)", "{", *indented(cases),
        "\treturn CL_SUCCESS;", "}"])


def compose(seeds):
    """Returns the host files of some seeds of one family, by name."""
    family = family_of(seeds[0])
    if family.second_host and len(seeds) > 1:
        return {"main.c": host(seeds[::2], family), "second.c": host(seeds[1::2], family)}
    return {"main.cpp" if family.bindings else "main.c": host(seeds, family)}
