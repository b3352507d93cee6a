# In a clone, clmigrate works on the example. The rest holds test inputs, whose kernels have the same names.
exclude: &rest [/bench/, /rewriter/, /rules/, /runtime_shim/, /tests/]
vouch: *rest
