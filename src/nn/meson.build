nn_sources = files(
  'checks.cpp',
  'dataset.cpp',
  'defaults.cpp',
  'gradient_check.cpp',
  'memory_limit.cpp',
  'metrics.cpp',
  'network.cpp',
  'random.cpp',
  'scaling.cpp',
  'split.cpp',
  'strata.cpp',
  'train_options.cpp',
)
