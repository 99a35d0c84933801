test('cli', find_program('python3', native: true),
  args: ['-B', '-m', 'unittest', 'discover', '--start-directory', meson.current_source_dir()],
  env: {'SIMDNN': simdnn_exe.full_path()},
  depends: simdnn_exe,
  suite: 'cli',
  timeout: 300,
)
