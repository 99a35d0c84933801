io_sources = files(
  'bytes.cpp',
  'columns/choose.cpp',
  'columns/encode.cpp',
  'columns/encoding.cpp',
  'columns/features.cpp',
  'columns/label.cpp',
  'columns/levels.cpp',
  'columns/match.cpp',
  'columns/positional.cpp',
  'columns/role.cpp',
  'file.cpp',
  'idx.cpp',
  'idx_file.cpp',
  'message.cpp',
  'model/layers.cpp',
  'model/metadata.cpp',
  'model/model_file.cpp',
  'model/safetensors.cpp',
  'samples.cpp',
  'source.cpp',
  'table/block.cpp',
  'table/cell.cpp',
  'table/dialect.cpp',
  'table/evidence.cpp',
  'table/fold.cpp',
  'table/heading.cpp',
  'table/layout.cpp',
  'table/record.cpp',
  'table/spellings.cpp',
  'table/table.cpp',
  'table/text.cpp',
)
# iconv is part of the C library wherever that is glibc or musl.
io_links = [simdnn_dep, dependency('zlib'), dependency('iconv')]

simdnn_io_lib = static_library('simdnn-io', io_sources,
  include_directories: private_include,
  dependencies: [io_links, dependency('nlohmann_json')],
  override_options: grouped,
  install: true,
)
simdnn_io_dep = declare_dependency(link_with: simdnn_io_lib, dependencies: io_links)
meson.override_dependency('simdnn-io', simdnn_io_dep)
