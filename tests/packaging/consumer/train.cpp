// Learns exclusive or, which no linear model can, and keeps it through a model file.

#include <array>
#include <cstdint>
#include <print>

#include <simdnn/metrics.hpp>
#include <simdnn/trainer.hpp>
#ifndef WITHOUT_IO
#include <simdnn/io/model_file.hpp>
#endif

int main() {
  const std::array<float, 8> features{0, 0, 0, 1, 1, 0, 1, 1};
  const std::array<std::int32_t, 4> labels{0, 1, 1, 0};
  const simdnn::Dataset data{.features = simdnn::MatrixView<const float>(features.data(), 4, 2),
                             .labels = labels,
                             .classes = 2};
  simdnn::Trainer trainer(data, {}, {.hidden = {{16}}, .learning_rate = 0.05, .epochs = 200});
  trainer.run();
  simdnn::Network network = trainer.network();
#ifndef WITHOUT_IO
  simdnn::io::save_model("xor.safetensors", {.network = network});
  network = simdnn::io::load_model("xor.safetensors").network;
#endif
  const double accuracy = simdnn::evaluate(network, data).accuracy;
  std::println("accuracy {}", accuracy);
  return accuracy == 1 ? 0 : 1;
}
