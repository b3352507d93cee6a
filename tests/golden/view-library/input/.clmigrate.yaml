libraries:
  - {function: "fft_.*", buffer: 0, offset: 1, unit: 8}
