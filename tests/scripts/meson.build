python = find_program('python3', native: true)
test('scripts', python,
  args: ['-B', '-m', 'unittest', 'discover', '--start-directory', meson.current_source_dir()],
  suite: 'scripts',
)
