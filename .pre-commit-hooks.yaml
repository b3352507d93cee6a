# A group spans files, so each hook sees the whole project in one process. It runs on every commit: a host in
# any language may launch a kernel, a deleted file counts too, and a run with nothing new to look at is quick.
- id: clmigrate
  name: clmigrate
  description: Migrate OpenCL sub-buffers to offsets, and keep migrated code consistent
  entry: hooks/clmigrate .
  language: script
  always_run: true
  pass_filenames: false
  require_serial: true

- id: clmigrate-check
  name: clmigrate-check
  description: Report what clmigrate would change, and change nothing
  entry: hooks/clmigrate --check .
  language: script
  always_run: true
  pass_filenames: false
  require_serial: true
