// The least that an embedding program does; its size is the library's cost.

#include <array>

#include <simdnn/model.hpp>

int main() {
  const simdnn::Model<float> model(
      {.layers = {{.weights = {1, 2, 3.0}, .bias = {1.0}}}, .task = simdnn::Task::regress});
  simdnn::Model<float>::Workspace workspace(model);
  const std::array<float, 2> features{2, 5};
  std::array<float, 1> output{};
  model.predict(features, output, workspace);
  return output[0] == 3 * 2 + 3 * 5 + 1 ? 0 : 1;
}
