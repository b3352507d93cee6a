alignments:
  - {kernel: promised, parameter: v, bytes: 16}
