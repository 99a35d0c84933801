# Each example checks its own result, and is run as a test.
test('example-own-trainer', executable('own-trainer', 'own_trainer.cpp', dependencies: simdnn_dep))

if get_option('io').allowed()
  test('example-train-save-predict',
    executable('train-save-predict', 'train_save_predict.cpp', dependencies: simdnn_io_dep),
    workdir: meson.current_build_dir(),
  )
endif
