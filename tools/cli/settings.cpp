#include "settings.hpp"

#include <array>
#include <cstdint>

#include "text.hpp"
#include "values.hpp"

namespace simdnn::cli {
namespace {

using Options = TrainOptions;

std::string_view scale_name(ScaleMode mode) {
  constexpr std::array names{"auto", "standard", "max", "pixels", "none"};
  return names.at(static_cast<std::size_t>(mode));
}

std::string_view class_weight_name(bool balanced) {
  return balanced ? "balanced" : "none";
}

std::vector<Index> read_sizes(std::string_view text) {
  std::vector<Index> sizes;
  if (text != "none" && text != "0") {
    for (const std::string& size : read_list(text)) {
      sizes.push_back(read_whole(size, 1));
    }
  }
  return sizes;
}

constexpr std::string_view normal_prefix = "normal:";

Init read_init(std::string_view text) {
  if (text.starts_with(normal_prefix)) {
    return {Init::Kind::normal, read_positive(text.substr(normal_prefix.size()))};
  }
  if (text != "xavier" && text != "he") {
    reject(text, "xavier, he or normal:STD");
  }
  return {text == "he" ? Init::Kind::he : Init::Kind::xavier};
}

std::string init_name(Init init) {
  if (init.kind == Init::Kind::normal) {
    return std::string(normal_prefix) + exact(init.deviation);
  }
  return init.kind == Init::Kind::he ? "he" : "xavier";
}

template <class T>
SettingValue only_if(bool applies, const T& value) {
  return applies ? SettingValue(value) : SettingValue();
}

template <class T>
SettingValue only_if(bool applies, const std::optional<T>& value) {
  return value ? only_if(applies, *value) : SettingValue();
}

SettingValue word(std::string_view text) {
  return std::string(text);
}

bool takes_steps(const Options& options) {
  return options.optimizer != Optimizer::lbfgs;
}

constexpr auto all_settings = std::to_array<Setting>({
    {"hidden", "N,...", "Sizes of the hidden layers, or none for a linear model",
     [](std::string_view text, Options& o) { o.hidden = read_sizes(text); },
     [](const Options& o) { return only_if(!o.start, o.hidden); }},
    {"activation", "NAME", "sigmoid, tanh, relu (default) or gelu",
     [](std::string_view text, Options& o) { o.activation = read_activation(text); },
     [](const Options& o) { return word(name(o.activation)); }},
    {"init", "NAME", "Starting weights: xavier, he or normal:STD",
     [](std::string_view text, Options& o) { o.init = read_init(text); },
     [](const Options& o) { return only_if(!o.start, init_name(o.init.value_or(Init{}))); }},
    {"scale", "NAME", "Feature scaling: auto (default), standard, max, pixels or none",
     [](std::string_view text, Options& o) {
       using enum ScaleMode;
       o.scale = read_choice(text, {automatic, standard, max, pixels, none}, scale_name);
     },
     [](const Options& o) {
       return only_if(o.scale != ScaleMode::automatic, word(scale_name(o.scale)));
     }},
    {"optimizer", "NAME", "sgd, adam (default) or lbfgs",
     [](std::string_view text, Options& o) {
       o.optimizer = read_choice(text, {Optimizer::sgd, Optimizer::adam, Optimizer::lbfgs}, name);
     },
     [](const Options& o) { return word(name(o.optimizer)); }},
    {"lr", "X", "Learning rate",
     [](std::string_view text, Options& o) { o.learning_rate = read_positive(text); },
     [](const Options& o) { return only_if(takes_steps(o), o.learning_rate); }},
    {"momentum", "X", "Momentum of sgd (default 0)",
     [](std::string_view text, Options& o) { o.momentum = read_share(text); },
     [](const Options& o) { return only_if(o.optimizer == Optimizer::sgd, o.momentum); }},
    {"schedule", "NAME", "constant (default with --lr) or cosine",
     [](std::string_view text, Options& o) {
       o.schedule = read_choice(text, {Schedule::constant, Schedule::cosine}, name);
     },
     [](const Options& o) {
       return only_if(takes_steps(o), word(name(o.schedule.value_or(Schedule::constant))));
     }},
    {"l2", "X", "Add X times the sum of squared weights to the loss",
     [](std::string_view text, Options& o) { o.l2 = read_non_negative(text); },
     [](const Options& o) { return SettingValue(o.l2); }},
    {"weight-decay", "X", "Decoupled weight decay, as in AdamW",
     [](std::string_view text, Options& o) { o.weight_decay = read_non_negative(text); },
     [](const Options& o) { return SettingValue(o.weight_decay); }},
    {"dropout", "P", "Share of the hidden units to drop in each step",
     [](std::string_view text, Options& o) { o.dropout = read_share(text); },
     [](const Options& o) { return SettingValue(o.dropout); }},
    {"class-weight", "NAME", "none (default), or balanced: every class weighs the same",
     [](std::string_view text, Options& o) {
       o.balance_classes = read_choice(text, {false, true}, class_weight_name);
     },
     [](const Options& o) { return word(class_weight_name(o.balance_classes)); }},
    {"batch", "N|full", "Rows in each step",
     [](std::string_view text, Options& o) {
       o.batch = text == "full" ? full_batch : read_whole(text, 1);
     },
     [](const Options& o) {
       return o.batch == full_batch ? word("full") : only_if(true, o.batch);
     }},
    {"epochs", "N", "Passes over the training rows, at most",
     [](std::string_view text, Options& o) { o.epochs = read_whole(text, 1); },
     [](const Options& o) { return only_if(true, o.epochs); }},
    {"patience", "N", "Stop after N epochs without a gain on the validation rows",
     [](std::string_view text, Options& o) { o.patience = read_whole(text, 1); },
     [](const Options& o) { return only_if(true, o.patience); }},
    {"precision", "NAME", "f32 (default), f64 or bf16",
     [](std::string_view text, Options& o) {
       o.precision = read_choice(text, {Precision::f32, Precision::f64, Precision::bf16}, name);
     },
     [](const Options& o) { return word(name(o.precision)); }},
    {"seed", "N", "Seed of the split, weights, shuffling and dropout (default 0)",
     [](std::string_view text, Options& o) {
       o.seed = static_cast<std::uint64_t>(read_whole(text, 0));
     },
     [](const Options& o) { return SettingValue(static_cast<Index>(o.seed)); }},
});

struct ValueText {
  std::string operator()(std::monostate /*nothing*/) const { return {}; }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(double number) const { return exact(number); }
  std::string operator()(Index number) const { return std::to_string(number); }
  std::string operator()(const std::vector<Index>& sizes) const {
    return sizes.empty() ? "none" : join(sizes, ",");
  }
};

} // namespace

std::span<const Setting> settings() {
  return all_settings;
}

std::string to_string(const SettingValue& value) {
  return std::visit(ValueText{}, value);
}

Activation read_activation(std::string_view text) {
  return read_choice(
      text, {Activation::sigmoid, Activation::tanh, Activation::relu, Activation::gelu}, name);
}

} // namespace simdnn::cli
