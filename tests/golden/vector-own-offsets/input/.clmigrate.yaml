offsets:
  - {kernel: in_bytes, parameter: data, offset: start}
  - {kernel: in_quads, parameter: data, offset: quad, unit: 16}
