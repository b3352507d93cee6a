exclude: [third_party/, "*.generated.c"]
select: [sub-buffer, input]
ignore: kept
form: view
compile-commands: build
hosts: &flags {include: [include], define: [GPU=1], undefine: [DEBUG]}
kernels: *flags
alignments:
  - {kernel: blur.*, parameter: src, bytes: 16}
offsets:
  - kernel: scale
wrappers:
  - {function: set_buffer, like: clSetKernelArg, arguments: [kernel, index, value]}
libraries:
  - {function: "fft_.*", buffer: 1, offset: 2, unit: 8}
