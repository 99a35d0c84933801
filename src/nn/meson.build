nn_sources = files(
)
