libraries:
  - {function: add_vectors, buffer: 1, offset: 2, unit: 4}
  - {function: add_vectors, buffer: 3, offset: 4, unit: 4}
