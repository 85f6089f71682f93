#include "freshet/runtime/world.hpp"

namespace freshet {
namespace {

template <class Value>
Value reduced(Value value, MPI_Datatype type, MPI_Op operation, const World& world) {
  if (world.size() > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, operation, world.communicator());
  return value;
}

MPI_Comm on_same_node(const World& world) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(world.communicator(), MPI_COMM_TYPE_SHARED, world.rank(), MPI_INFO_NULL, &node);
  return node;
}

MPI_Comm duplicate(const World& world) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(world.communicator(), &copy);
  return copy;
}

}  // namespace

World::World(MPI_Comm communicator) : communicator_(communicator) {
  MPI_Comm_rank(communicator, &rank_);
  MPI_Comm_size(communicator, &size_);
}

void World::together(const std::function<void()>& work) const {
  ExitStatus status = ExitStatus::done;
  std::string message;
  try {
    work();
  } catch (const Error& error) {
    status = error.status();
    message = error.what();
  } catch (const std::bad_alloc&) {
    status = ExitStatus::failed;
    message = out_of_memory;
  } catch (const std::exception& error) {
    status = ExitStatus::failed;
    message = error.what();
  }
  const auto first = static_cast<int>(min(status == ExitStatus::done ? size_ : rank_));
  if (first == size_) return;

  std::size_t length = message.size();
  MPI_Bcast(&status, sizeof status, MPI_BYTE, first, communicator_);
  MPI_Bcast(&length, sizeof length, MPI_BYTE, first, communicator_);
  message.resize(length);
  MPI_Bcast(message.data(), static_cast<int>(length), MPI_CHAR, first, communicator_);
  throw SharedError(status, message);
}

void World::on_root(const std::function<void()>& work) const {
  together([&] {
    if (is_root()) work();
  });
}

void World::barrier() const { MPI_Barrier(communicator_); }

double World::max(double value) const { return reduced(value, MPI_DOUBLE, MPI_MAX, *this); }

std::int64_t World::min(std::int64_t value) const { return reduced(value, MPI_INT64_T, MPI_MIN, *this); }

std::int64_t World::sum(std::int64_t value) const { return reduced(value, MPI_INT64_T, MPI_SUM, *this); }

std::uint64_t World::sum(std::uint64_t value) const { return reduced(value, MPI_UINT64_T, MPI_SUM, *this); }

void World::min(std::span<std::uint8_t> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UNSIGNED_CHAR, MPI_MIN,
                communicator_);
}

void World::sum(std::span<std::int64_t> values) const {
  // NOLINTNEXTLINE(mpi-type-mismatch): the check cannot see that this long is an int64_t
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM, communicator_);
}

void World::sum(std::span<double> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM, communicator_);
}

std::string World::text_from_root(const std::function<std::string()>& make) const {
  std::string text;
  on_root([&] { text = make(); });
  const std::vector<char> letters = from_root(std::vector(text.begin(), text.end()));
  return {letters.begin(), letters.end()};
}

std::vector<std::string> World::share(const std::string& text) const {
  const auto longest = static_cast<int>(max(static_cast<double>(text.size()))) + 1;
  std::string mine = text;
  mine.resize(longest);
  std::vector<char> all(mine.size() * size_);
  MPI_Allgather(mine.data(), longest, MPI_CHAR, all.data(), longest, MPI_CHAR, communicator_);
  std::vector<std::string> texts;
  for (std::size_t start = 0; start < all.size(); start += mine.size()) texts.emplace_back(&all[start]);
  return texts;
}

Group::~Group() { MPI_Comm_free(&communicator_); }

Node::Node(const World& world) : Group(on_same_node(world)) {}

SideChannel::SideChannel(const World& world) : Group(duplicate(world)) {}

bool SideChannel::is_allowed() {
  int level = 0;
  MPI_Query_thread(&level);
  return level == MPI_THREAD_MULTIPLE;
}

}  // namespace freshet
