"""Seeded kernels, each with a scalar reference.

A kernel has one vector type, one way of reaching it, and a few accesses. Access number k owns the vectors
k * ITEMS to (k + 1) * ITEMS - 1 of both slices. Each kind of access is one function below: it returns the statement,
and a function that does the same to lists of lanes.
"""
import struct
from dataclasses import dataclass, field

ITEMS = 8
FORMATS = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q",
           "float": "f", "double": "d"}
WIDTHS = [2, 3, 4, 8, 16]
STYLES = ["cast", "parameter", "variable", "typedef", "macro", "bytes", "option"]


@dataclass
class Kernel:
    name: str
    scalar: str
    width: int
    style: str
    has_own_offsets: bool = False
    above: list = field(default_factory=list)
    locals: list = field(default_factory=list)
    statements: list = field(default_factory=list)
    references: list = field(default_factory=list)

    @property
    def vector(self):
        return self.scalar + (str(self.width) if self.width > 1 else "")

    @property
    def stride(self):
        return 4 if self.width == 3 else self.width

    @property
    def element(self):
        return struct.calcsize(FORMATS[self.scalar])

    @property
    def step(self):
        """The bytes that an offset is a multiple of."""
        return 1 if self.style == "bytes" else self.element

    @property
    def is_float(self):
        return self.scalar in ("float", "double")

    def pointer(self, name):
        if self.style == "parameter":
            return name
        if self.style == "variable":
            return name + "_vectors"
        pointee = {"typedef": f"{self.name}_type", "option": f"{self.name}_TYPE"}.get(self.style, self.vector)
        return f"((__global {'const ' * (name == 'from')}{pointee} *){name})"

    def at(self, name, index):
        return f"{self.name.upper()}_AT({name}, {index})" if self.style == "macro" else f"{self.pointer(name)}[{index}]"

    def value(self, random):
        """Small enough that no sum overflows. As a half, a ushort is a normal number."""
        if self.is_float:
            return random.randrange(-1000, 1000)
        if self.scalar == "ushort":
            return random.randrange(0x1000, 0x7000)
        most = 1 << 8 * self.element - 3
        return random.randrange(1 if self.scalar[0] == "u" else -most, most)

    def text(self):
        pointee = {"parameter": self.vector, "bytes": "uchar"}.get(self.style, self.scalar)
        above, body = list(self.above), [*self.locals, "const size_t i = get_global_id(0);"]
        if self.style == "typedef":
            above.insert(0, f"typedef {self.vector} {self.name}_type;")
        if self.style == "option":
            above.insert(0, f"#ifndef OTHER_TYPES\n#define {self.name}_TYPE {self.vector}\n#endif")
        if self.style == "macro":
            above.append(f"#define {self.name.upper()}_AT(p, n) (((__global {self.vector} *)(p))[n])")
        if self.style == "variable":
            body += [f"__global {self.vector} *to_vectors = (__global {self.vector} *)to;",
                     f"__global const {self.vector} *from_vectors = (__global const {self.vector} *)from;"]
        own = ", ulong to_start, ulong from_start" * self.has_own_offsets
        if self.has_own_offsets:
            # What a host adds to a pointer to bytes is taken to be whole elements; the id, which is 0, is not.
            unit = "uchar" if self.style == "bytes" else self.scalar
            shift = " + get_global_id(1)" * (self.style == "bytes")
            body[len(self.locals):len(self.locals)] = [
                f"{name} = (__global {pointee} *)((__global {unit} *){name} + {name}_start / sizeof({unit}){shift});"
                for name in ("to", "from")]
        head = f"__kernel void {self.name}(__global {pointee} *to, __global const {pointee} *from{own})"
        return "\n".join([*above, head, "{", *("    " + line for line in body + self.statements), "}", ""])


def each_lane(operation):
    def reference(to, source, i):
        to[i] = [operation(a, b) for a, b in zip(to[i], source[i])]
    return reference


def swizzle(lanes):
    return ".s" + "".join(f"{lane:x}" for lane in lanes)


def some_lanes(random, candidates):
    count = random.choice([n for n in (1, 2, 3, 4, 8) if n <= len(candidates)])
    first = random.randrange(len(candidates) - count + 1)
    return candidates[first:first + count] if random.random() < 0.5 else random.sample(candidates, count)


def copy(kernel, base, _):
    return f"{kernel.at('to', f'{base} + i')} = {kernel.at('from', f'{base} + i')};", each_lane(lambda a, b: b)


def dereference(kernel, base, _):
    return (f"*({kernel.pointer('to')} + {base} + i) = *({kernel.pointer('from')} + ({base} + i));",
            each_lane(lambda a, b: b))


def broadcast(kernel, base, _):
    return f"{kernel.at('to', f'{base} + i')} = 7;", each_lane(lambda a, b: 7)


def update(kernel, base, random):
    to, source = kernel.at("to", f"{base} + get_global_id(0)"), kernel.at("from", f"{base} + i")
    if kernel.is_float:
        return f"{to} -= {source} - ({kernel.vector})(3);", each_lane(lambda a, b: a - (b - 3))
    if random.random() < 0.5:
        return f"{to} ^= {source} | ({kernel.vector})(1);", each_lane(lambda a, b: a ^ (b | 1))
    return f"{to} += {source};", each_lane(lambda a, b: a + b)


def step(kernel, base, random):
    to = kernel.at("to", f"{base} + i")
    if random.random() < 0.5:
        return f"{to}++;", each_lane(lambda a, b: a + 1)
    return f"--{to};", each_lane(lambda a, b: a - 1)


def used_value(kernel, base, _):
    to, source = kernel.at("to", f"{base} + i"), kernel.at("from", f"{base} + i")
    return (f"{{ {kernel.vector} sum = ({to} += {source}); {to} = sum + ({kernel.vector})(1); }}",
            each_lane(lambda a, b: a + b + 1))


def side_effect(kernel, base, random):
    sign, operation = random.choice([("+=", lambda a, b: a + b), ("=", lambda a, b: b)])
    return (f"{{ size_t n = {base} + i, m = n; {kernel.at('to', 'n++')} {sign} {kernel.at('from', 'm++')}; "
            f"if (n != {base} + i + 1 || m != n) {kernel.at('to', f'{base} + i')} = 0; }}", each_lane(operation))


def stencil(kernel, base, _):
    def reference(to, source, i):
        to[i] = [sum(lanes) for lanes in zip(*(source[(i + n) % ITEMS] for n in range(2)))]
    neighbour = kernel.at("from", f"{base} + (i + n) % {ITEMS}")
    return (f"{{ {kernel.vector} sum = 0; for (int n = 0; n < 2; n++) sum += {neighbour}; "
            f"{kernel.at('to', f'{base} + i')} = sum; }}", reference)


def helper(kernel, base, _):
    name, vector = f"{kernel.name}_add{base}", kernel.vector
    kernel.above.append(f"void {name}(__global {vector} *to, __global const {vector} *from, int count)\n"
                        "{\n    while (count--)\n        *to++ += *from++;\n}")
    return (f"{name}(&{kernel.at('to', f'{base} + i')}, {kernel.pointer('from')} + {base} + i, 1);",
            each_lane(lambda a, b: a + b))


def statement_macro(kernel, base, _):
    name, vector = f"{kernel.name.upper()}_MOVE{base}", kernel.vector
    kernel.above.append(f"#define {name}(n) ((__global {vector} *)to)[n] = ((__global const {vector} *)from)[n]")
    return f"{name}({base} + i);", each_lane(lambda a, b: b)


def shared_lanes(kernel, base, random):
    """Two work-items write different lanes of one vector, so a store of the whole vector would be a race."""
    cut = random.randrange(1, kernel.width)
    order = list(range(kernel.width)) if random.random() < 0.5 else random.sample(range(kernel.width), kernel.width)
    stored = [some_lanes(random, part) for part in (order[:cut], order[cut:])]
    if kernel.style in ("bytes", "option"):
        stored = [lanes[:1] for lanes in stored]
    loaded = [random.choices(range(kernel.width), k=len(lanes)) for lanes in stored]
    adds = random.random() < 0.5
    shared, own = kernel.at("to", f"{base} + i / 2"), kernel.at("from", f"{base} + i")
    stores = [f"{shared}{swizzle(a)} {'+' * adds}= {own}{swizzle(b)};" for a, b in zip(stored, loaded)]

    def reference(to, source, i):
        for a, b in zip(stored[i % 2], loaded[i % 2]):
            to[i // 2][a] = to[i // 2][a] * adds + source[i][b]
    return f"if (i % 2 == 0) {stores[0]} else {stores[1]}", reference


def named_half(kernel, base, random):
    half = kernel.width // 2
    name, lanes = random.choice([("lo", range(half)), ("hi", range(half, 2 * half)), ("even", range(0, 2 * half, 2)),
                                 ("odd", range(1, 2 * half, 2))])

    def reference(to, source, i):
        for n, lane in enumerate(lanes):
            to[i][lane] = source[i][half + n]
    return f"{kernel.at('to', f'{base} + i')}.{name} = {kernel.at('from', f'{base} + i')}.hi;", reference


def result_pointer(kernel, base, _):
    return f"modf({kernel.at('from', f'{base} + i')}, &{kernel.at('to', f'{base} + i')});", each_lane(lambda a, b: b)


def group_copy(kernel, base, random):
    stride = 1 if kernel.style in ("bytes", "option") else random.choice([1, 2])
    tile, count = f"tile{base}", ITEMS // stride
    call = "async_work_group_copy" if stride == 1 else "async_work_group_strided_copy"
    tail = f"{count}, 0" if stride == 1 else f"{count}, {stride}, 0"
    kernel.locals.append(f"__local {kernel.vector} {tile}[{count}];")

    def reference(to, source, i):
        if i % stride == 0:
            to[i] = list(source[i])
    return (f"{{ prefetch({kernel.pointer('from')} + {base}, {ITEMS}); "
            f"event_t done = {call}({tile}, {kernel.pointer('from')} + {base}, {tail}); wait_group_events(1, &done); "
            f"barrier(CLK_LOCAL_MEM_FENCE); done = {call}({kernel.pointer('to')} + {base}, {tile}, {tail}); "
            "wait_group_events(1, &done); }", reference)


def staged(kernel, base, random):
    """Goes through the kernel's own array of elements, at an index that may be odd."""
    space, skew = random.choice(["__local", "__private"]), random.choice([0, 1, 3])
    array, own = f"staged{base}", f"{skew} + {kernel.stride} * i"
    kernel.locals.append(f"{space} {kernel.scalar} {array}[{skew + kernel.stride * ITEMS}];")
    cell = f"*({space} {kernel.vector} *)({array} + {own})"
    return (f"{{ {cell} = {kernel.at('from', f'{base} + i')}; {kernel.at('to', f'{base} + i')} = {cell}; }}",
            each_lane(lambda a, b: b))


def halves(kernel, base, _):
    return (f"vstorea_half{kernel.width}(vloada_half{kernel.width}({base} + i, (__global const half *)from), "
            f"{base} + i, (__global half *)to);", each_lane(lambda a, b: b))


def kinds_for(kernel):
    kinds = [copy, dereference, broadcast, update, used_value, side_effect, stencil, helper, statement_macro]
    has_elements = kernel.style != "bytes"
    kinds += [step] * (not kernel.is_float)
    kinds += [shared_lanes, shared_lanes, group_copy] * (kernel.width > 1)
    kinds += [named_half] * (kernel.width not in (1, 3))
    kinds += [result_pointer] * (kernel.is_float and has_elements and kernel.style != "option")
    kinds += [staged, staged] * kernel.has_own_offsets
    return kinds + [halves] * 3 * (kernel.scalar == "ushort" and has_elements)


def generate(random, count, accesses, for_oclgrind, has_own_offsets, is_version_2):
    """Takes the types in a shuffled order, so that 50 kernels cover every element type and width."""
    types = random.sample([(scalar, width) for scalar in FORMATS for width in WIDTHS], len(FORMATS) * len(WIDTHS))
    kernels = []
    for number in range(count):
        kernel = Kernel(f"k{number}", *types[number % len(types)], random.choice(STYLES), has_own_offsets)
        if kernel.style == "bytes" and kernel.element > 1 and random.random() < 0.3:
            kernel.width = 1
        kinds = kinds_for(kernel)
        if for_oclgrind and kernel.step < kernel.element:
            # Oclgrind splits a store of some lanes into elements, and forgets a typedef's lower alignment as it does.
            kernel.width += kernel.width == 3
            kinds = [kind for kind in kinds if kind is not named_half]
        if is_version_2:
            # There PoCL 3.1 cannot build the original.
            kinds = [kind for kind in kinds if kind is not halves]
        for slot, kind in enumerate(random.sample(kinds, accesses)):
            statement, reference = kind(kernel, slot * ITEMS, random)
            kernel.statements.append(statement)
            kernel.references.append(reference)
        kernels.append(kernel)
    return kernels
