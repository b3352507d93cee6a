# A group spans files, so each hook sees the whole project in one process. pre-commit has no file type for OpenCL C,
# so the files that set a hook off are named by pattern.
- id: clmigrate
  name: clmigrate
  description: Migrate OpenCL sub-buffers to offsets, and keep migrated code consistent
  entry: hooks/clmigrate .
  language: script
  files: &sources '(?i)(\.(c|cc|cp|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tpp|tcc|txx|def|cl|clc|clh|ocl|opencl|cu|cuh)|(^|/)\.clmigrate(\.yaml|-baseline))$'
  pass_filenames: false
  require_serial: true

- id: clmigrate-check
  name: clmigrate-check
  description: Report what clmigrate would change, and change nothing
  entry: hooks/clmigrate --check .
  language: script
  files: *sources
  pass_filenames: false
  require_serial: true
