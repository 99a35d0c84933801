#include <oneapi/dnnl/dnnl.hpp>

#include "product.hpp"

static_assert(DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_OMP,
              "the thread-pool build of oneDNN would run on one thread");

namespace bench {
namespace {

using dnnl::memory;

Job sgemm(const Work& work) {
  const Product<float> p(work);
  return p.job([p, op_a = work.transpose_a ? 'T' : 'N', op_b = work.transpose_b ? 'T' : 'N',
                lda = leading_dimension(p.a, work.transpose_a),
                ldb = leading_dimension(p.b, work.transpose_b)] {
    dnnl_sgemm(op_a, op_b, p.c.rows, p.c.cols, p.a.cols, 1, p.a.data, lda, p.b.data, ldb, 0,
               p.c.data, p.c.cols);
  });
}

memory wrap(simdnn::MatrixView<const float> view, const dnnl::engine& engine) {
  const memory::desc layout({view.rows, view.cols}, memory::data_type::f32,
                            memory::dims{view.row_stride, view.col_stride});
  return {layout, engine, const_cast<float*>(view.data)};
}

/// The primitive, its scratch memory and its argument list are made once, outside the timing.
Job matmul(const Work& work) {
  const Product<float> p(work);
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  std::unordered_map<int, memory> arguments{{DNNL_ARG_SRC, wrap(p.a, engine)},
                                            {DNNL_ARG_WEIGHTS, wrap(p.b, engine)},
                                            {DNNL_ARG_DST, wrap(p.c, engine)}};
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  memory::desc bias;
  if (work.kind == "layer") {
    dnnl::post_ops epilogue;
    epilogue.append_eltwise(dnnl::algorithm::eltwise_tanh, 0, 0);
    attributes.set_post_ops(epilogue);
    bias = (arguments[DNNL_ARG_BIAS] = wrap(p.bias, engine)).get_desc();
  }
  memory& weights = arguments[DNNL_ARG_WEIGHTS];
  const bool packed = work.variant == "packed";
  const memory::desc any({work.k, work.n}, memory::data_type::f32, memory::format_tag::any);
  const dnnl::matmul::primitive_desc plan(engine, arguments[DNNL_ARG_SRC].get_desc(),
                                          packed ? any : weights.get_desc(), bias,
                                          arguments[DNNL_ARG_DST].get_desc(), attributes);
  if (packed) {
    memory reordered(plan.weights_desc(), engine);
    dnnl::reorder(weights, reordered).execute(stream, weights, reordered);
    weights = reordered;
  }
  arguments[DNNL_ARG_SCRATCHPAD] = memory(plan.scratchpad_desc(), engine);

  std::vector<dnnl_exec_arg_t> list;
  list.reserve(arguments.size());
  for (const auto& [role, argument] : arguments) {
    list.push_back({role, argument.get()});
  }
  return p.job([engine, stream, arguments, list, primitive = dnnl::matmul(plan)] {
    dnnl_primitive_execute(primitive.get(), stream.get(), static_cast<int>(list.size()),
                           list.data());
  });
}

} // namespace

std::string library_version() {
  const dnnl_version_t& version = *dnnl_version();
  return std::to_string(version.major) + "." + std::to_string(version.minor) + "." +
         std::to_string(version.patch) + ", OpenMP";
}

Job prepare(const Work& work) {
  return work.variant == "sgemm" ? sgemm(work) : matmul(work);
}

} // namespace bench
