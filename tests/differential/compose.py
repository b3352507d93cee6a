"""Composes a host program from a seed: a few steps, each a function that works on slices or on whole buffers.

Lines are built with a tab for each level, and laid out at the end in the style that the seed picks.
"""
import random
import re

from idioms import (BINDINGS_HANDLES, BINDINGS_HEAD, BINDINGS_SETTERS, CALL_CHECKS, CREATION_CHECKS, DEFINITIONS,
                    REGIONS, RELEASES, SETTERS)

LOCAL_HANDLES = ["declared", "declared", "hoisted"]
STORED_HANDLES = ["field", "element", "returned"]


def indented(lines):
    return ["\t" + line for line in lines]


class Step:
    """One function. `needs_views` says whether it holds an idiom that the direct form does not serve."""

    def __init__(self, dice, name, allow_views):
        self.dice, self.name, self.allow_views = dice, name, allow_views
        self.style = dice.choice(list(CALL_CHECKS))
        self.names = 0
        self.hoisted = []
        self.needs_views = False
        scene = dice.choice(["scene->", ""])
        self.queue, self.left, self.right = (scene + word for word in ("queue", "left", "right"))
        self.step_up, self.blend = scene + "step_up", scene + "blend"

    def fresh(self, word):
        self.names += 1
        return f"{word}{self.names}"

    def checked(self, call):
        return [line.format(call) for line in CALL_CHECKS[self.style]]

    def hold(self):
        """Returns how a handle is held, its name, and what precedes it where it is created."""
        kind = self.dice.choice(LOCAL_HANDLES + (STORED_HANDLES if self.allow_views else []))
        name = self.fresh("tile")
        self.needs_views |= kind in STORED_HANDLES
        declarations = {"hoisted": f"cl_mem {name} = NULL;", "element": f"cl_mem {name}[2];",
                        "field": f"struct {{ int tag; cl_mem buffer; }} {name};"}
        self.hoisted += [declarations[kind]] if kind in declarations else []
        handle = {"field": f"{name}.buffer", "element": f"{name}[1]"}.get(kind, name)
        return kind, handle, "" if kind in declarations else "cl_mem "

    def create(self, parent, start):
        kind, handle, declarator = self.hold()
        origin = self.dice.choice([f"({start}) * WORD", f"sizeof(cl_uint) * ({start})", f"({start}) << 2"])
        if kind == "returned":
            return handle, [f"cl_mem {handle} = carve({parent}, {origin}, TILE * WORD);"]
        lines, argument = REGIONS[self.dice.choice(list(REGIONS))]
        words = {"r": self.fresh("part"), "o": origin, "s": "TILE * WORD"}
        creation = (f"{declarator}{handle} = clCreateSubBuffer({parent}, CL_MEM_READ_WRITE, "
                    f"CL_BUFFER_CREATE_TYPE_REGION, {argument.format(**words)}, &status)")
        checks = [line.format(creation, handle) for line in CREATION_CHECKS[self.style]]
        return handle, [line.format(**words) for line in lines] + checks

    def release(self, handle):
        return [line.format(handle) for line in RELEASES[self.dice.choice(list(RELEASES))]]

    def launch(self, kernel, arguments, items):
        """`arguments` holds a buffer's name, or None for the scalar."""
        scalar, count = self.fresh("value"), self.fresh("items")
        lines = [f"cl_uint {scalar} = {self.dice.randrange(1, 99)};", f"size_t {count} = {items};"]
        if self.allow_views and self.dice.random() < 0.25:
            self.needs_views = True
            sizes = ", ".join("sizeof(cl_mem)" if name else "WORD" for name in arguments)
            values = ", ".join(f"&{name or scalar}" for name in arguments)
            lines += [f"const size_t {count}_sizes[] = {{{sizes}}};", f"const void *{count}_values[] = {{{values}}};"]
            return lines + self.checked(
                f"launch({self.queue}, {kernel}, {count}, {len(arguments)}, {count}_sizes, {count}_values)")

        counter = self.fresh("index") if self.dice.random() < 0.25 else None
        lines += [f"cl_uint {counter} = 0;"] if counter else []
        order = list(enumerate(arguments))
        for index, name in order if counter else self.dice.sample(order, len(order)):
            written = f"{counter}++" if counter else self.dice.choice([index, f"ARG_{index}"])
            setter = SETTERS[self.dice.choice(list(SETTERS))] if name else "clSetKernelArg({k}, {i}, WORD, &{b})"
            lines += self.checked(setter.format(k=kernel, i=written, b=name or scalar))
        return lines + self.checked(
            f"clEnqueueNDRangeKernel({self.queue}, {kernel}, 1, NULL, &{count}, NULL, 0, NULL, NULL)")

    def transfer(self, tile, other):
        queue, host = self.queue, self.fresh("host")
        at = self.dice.choice(["0", "WORD", "3 * WORD", "WORD << 3", "TILE * WORD - 8 * WORD", "first ? 16 : 16"])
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
        if kind == "transfer":
            return self.transfer(tile, other)
        if kind == "blend":
            return self.launch(self.blend, [None, *self.dice.sample([tile, other], 2)], "TILE")
        return self.launch(self.step_up, [tile, None], "TILE / 4")

    def on_slices(self):
        loops = self.dice.random() < 0.4
        start = f"first + {self.dice.randrange(1, 4)} * TILE" + (" + t * TILE" if loops else "")
        parents = [self.dice.choice([self.left, self.right]) for _ in range(2)]
        tile, lines = self.create(parents[0], start)
        other, more = self.create(parents[1], f"{start} + 8 * TILE") if self.dice.random() < 0.7 else (None, [])
        lines += more + (self.launch(self.blend, [None, tile, other], "TILE") if other else [])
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
        body = [line for part in self.dice.sample(parts, len(parts)) for line in [*part(), ""]]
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

    def __init__(self, dice, name, allow_views):
        self.dice, self.name, self.allow_views = dice, name, allow_views
        self.needs_views = False

    def create(self, name, parent, start):
        creation = f"{parent}.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &{name}_part)"
        region = f"const cl_buffer_region {name}_part{{({start}) * WORD, TILE * WORD}};"
        if self.allow_views and self.dice.random() < 0.5:
            self.needs_views = True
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


def compose(seed):
    """Returns the name and text of the program, and whether all of it must take the direct form."""
    dice = random.Random(seed)
    allow_views = dice.random() < 0.4
    # C++ takes many times longer to parse and compile, so it is rare.
    in_bindings = seed % 25 == 10
    kind = BindingsStep if in_bindings else Step
    steps = [kind(dice, f"step{number}", allow_views) for number in range(dice.randrange(1, 4))]
    functions = [line for number, step in enumerate(steps) for line in step.function(has_slices=number == 0)]
    calls = [f"CHECK({step.name}(scene, first));" for step in steps + dice.sample(steps, 1)]

    lines = BINDINGS_HEAD * in_bindings + ['#include "frame.h"', "", "enum { ARG_0, ARG_1, ARG_2 };", ""]
    for name, definition in DEFINITIONS.items():
        if any(re.search(rf"\b{name}\(", line) for line in functions):
            lines += [*definition, ""]
    lines += [*functions, "static cl_int run_steps(struct scene *scene, size_t first)", "{", *indented(calls),
              "\treturn CL_SUCCESS;", "}"]
    return "main.cpp" if in_bindings else "main.c", lay_out(dice, lines), not any(step.needs_views for step in steps)
