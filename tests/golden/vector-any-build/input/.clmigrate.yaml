offsets:
  - {kernel: ".*"}
