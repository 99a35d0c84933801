#include <simdnn/io/model_file.hpp>
#include <simdnn/model.hpp>
#include <simdnn/trainer.hpp>

#include <print>

int main() {
  using namespace simdnn;
  const float features[] = {0, 0, 0, 1, 1, 0, 1, 1}; // 4 rows of 2
  const std::int32_t labels[] = {0, 1, 1, 0};        // exclusive or
  const Dataset data{.features = MatrixView(features, 4, 2), .labels = labels, .classes = 2};

  Trainer trainer(data, /*validation=*/{},
                  {.hidden = {{16}}, .learning_rate = 0.05, .epochs = 100});
  trainer.run();
  io::save_model("xor.safetensors", {.network = trainer.network()});

  const Model<float> model(io::load_model("xor.safetensors").network);
  Model<float>::Workspace workspace(model);
  const float row[] = {1, 0};
  float probabilities[2];
  model.predict(row, probabilities, workspace);
  std::println("P(1 xor 0) = {:.2f}", probabilities[1]);
  return probabilities[1] > 0.9 ? 0 : 1;
}
