accesses: all
alignments:
  - {kernel: proven, parameter: pitch, bytes: 4}
  - {kernel: proven, parameter: promised, bytes: 16}
