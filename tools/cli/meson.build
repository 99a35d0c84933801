cli_sources = files(
  'arguments.cpp',
  'console.cpp',
  'csv.cpp',
  'experiment.cpp',
  'interrupt.cpp',
  'json.cpp',
  'model_commands.cpp',
  'model_source.cpp',
  'plan.cpp',
  'progress.cpp',
  'report/axis.cpp',
  'report/charts.cpp',
  'report/figures.cpp',
  'report/heat_maps.cpp',
  'report/markup.cpp',
  'report/page.cpp',
  'report/reports.cpp',
  'run.cpp',
  'run_folder.cpp',
  'scores.cpp',
  'settings.cpp',
  'sweep.cpp',
  'sweep_table.cpp',
  'text.cpp',
  'training_commands.cpp',
  'values.cpp',
)
cli_dependencies = [simdnn_io_dep, dependency('CLI11'), dependency('nlohmann_json')]

# No arithmetic happens here, so further optimisation would only lengthen the build.
cli_lib = static_library('simdnn-cli', cli_sources,
  dependencies: cli_dependencies,
  override_options: grouped + ['optimization=1'],
)
cli_dep = declare_dependency(
  link_with: cli_lib,
  include_directories: include_directories('.', '..'),
  dependencies: cli_dependencies,
)

simdnn_exe = executable('simdnn', 'main.cpp', dependencies: cli_dep, install: true)
