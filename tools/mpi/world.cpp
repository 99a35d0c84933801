#include "world.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <type_traits>

namespace simdnn::mpi {
namespace {

template <class T>
void reduce(std::span<T> values, MPI_Op operation) {
  MPI_Datatype type = std::is_same_v<T, float> ? MPI_FLOAT : MPI_DOUBLE;
  while (!values.empty()) {
    const auto count = std::min<std::size_t>(values.size(), std::numeric_limits<int>::max());
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(count), type, operation,
                  MPI_COMM_WORLD);
    values = values.subspan(count);
  }
}

} // namespace

World::World(int& argc, char**& argv) {
  // There is a thread pool, but only the main thread calls MPI.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
}

World::~World() {
  MPI_Finalize();
}

void World::sum(std::variant<std::span<float>, std::span<double>> values) const {
  std::visit([](auto span) { reduce(span, MPI_SUM); }, values);
}

void World::max(std::span<double> values) const {
  reduce(values, MPI_MAX);
}

Index World::min(Index value) const {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
  return value;
}

void World::abort() const {
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

} // namespace simdnn::mpi
