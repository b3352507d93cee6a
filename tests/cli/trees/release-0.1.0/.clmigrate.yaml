# Every key that 0.1.0 has, but for compile-commands.
exclude: [third_party/, "*.generated.c"]
select: [all]
ignore: [svm-capability]
form: auto
barriers: always
vectors: fast
support-folder: generated
hosts: {include: [.], define: [USE_OPENCL], undefine: [DEBUG]}
kernels: {include: [kernels], define: [CELL=int]}
alignments:
  - {kernel: "add|negate", parameter: values, bytes: 4}
offsets:
  - {kernel: "blur_.*", parameter: "src|dst"}
wrappers:
  - {function: set_buffer, like: clSetKernelArg, arguments: [other, kernel, index, value]}
libraries:
  - {function: "fft_(forward|inverse)", buffer: 1, offset: 2, unit: 8}
