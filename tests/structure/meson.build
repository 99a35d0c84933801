test('includes', python, args: [files('check_includes.py'), meson.project_source_root()], suite: 'scripts')
test('planted-faults', python, args: files('test_planted_faults.py'), suite: 'scripts')

# Every CPU can run a target that needs no flags.
guarded_targets = []
foreach library : kernel_libraries
  target = library.name().split('-')[-1]
  if kernel_targets[target].length() > 0
    guarded_targets += [target, library]
  endif
endforeach

# Sanitizers and coverage add start-up code of their own to every object.
if guarded_targets.length() > 0 and get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  test('isa-symbols', python,
    args: [files('check_symbols.py'), find_program('nm').full_path(), simdnn_lib, guarded_targets],
  )
endif
