// The ranks of a run, and the few things that they do together. Every method here is collective.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "freshet/base/error.hpp"

namespace freshet {

/// An error that every rank is throwing, so that one can report it and all can leave in good order.
class SharedError : public Error {
 public:
  using Error::Error;
};

class World {
 public:
  explicit World(MPI_Comm communicator = MPI_COMM_WORLD);

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// Runs `work`, which must not communicate. If it throws on any rank, all throw the first one's error as a
  /// SharedError.
  void together(const std::function<void()>& work) const;
  /// The same, for work that the root does alone.
  void on_root(const std::function<void()>& work) const;

  void barrier() const;
  [[nodiscard]] double max(double value) const;
  [[nodiscard]] std::int64_t min(std::int64_t value) const;
  [[nodiscard]] std::int64_t sum(std::int64_t value) const;
  /// Modulo 2^64.
  [[nodiscard]] std::uint64_t sum(std::uint64_t value) const;
  void sum(std::span<std::int64_t> values) const;
  /// Independent of the decomposition only where no more than one rank gives a value other than zero.
  void sum(std::span<double> values) const;
  void min(std::span<std::uint8_t> values) const;

  /// Every rank's values, one rank after another, on the root. All must give the same number.
  template <class Value>
  [[nodiscard]] std::vector<Value> gather(std::span<const Value> values) const {
    static_assert(std::is_trivially_copyable_v<Value>);
    std::vector<Value> all(is_root() ? values.size() * size_ : 0);
    const auto bytes = static_cast<int>(values.size_bytes());
    MPI_Gather(values.data(), bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, 0, communicator_);
    return all;
  }
  /// Every rank's value, on every rank.
  template <class Value>
  [[nodiscard]] std::vector<Value> gather_on_all(const Value& value) const {
    static_assert(std::is_trivially_copyable_v<Value>);
    std::vector<Value> all(size_);
    MPI_Allgather(&value, sizeof value, MPI_BYTE, all.data(), sizeof value, MPI_BYTE, communicator_);
    return all;
  }
  template <class Value>
  [[nodiscard]] std::vector<Value> from_root(std::vector<Value> values) const {
    static_assert(std::is_trivially_copyable_v<Value>);
    values.resize(from_root(values.size()));
    MPI_Bcast(values.data(), static_cast<int>(values.size() * sizeof(Value)), MPI_BYTE, 0, communicator_);
    return values;
  }
  template <class Value>
  [[nodiscard]] Value from_root(Value value) const {
    static_assert(std::is_trivially_copyable_v<Value>);
    MPI_Bcast(&value, sizeof value, MPI_BYTE, 0, communicator_);
    return value;
  }
  /// What `make` returns on the root, on every rank. It fails as `on_root` does.
  [[nodiscard]] std::string text_from_root(const std::function<std::string()>& make) const;
  /// Every rank's text, on every rank.
  [[nodiscard]] std::vector<std::string> share(const std::string& text) const;

 private:
  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 1;
};

/// Owns a communicator.
class Group {
 public:
  ~Group();
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  [[nodiscard]] World ranks() const { return World(communicator_); }

 protected:
  explicit Group(MPI_Comm communicator) : communicator_(communicator) {}

 private:
  MPI_Comm communicator_;
};

/// The ranks that share this rank's memory.
struct Node : Group {
  explicit Node(const World& world);
};

/// The same ranks, with messages that another thread's or a host program's cannot be taken for.
struct SideChannel : Group {
  explicit SideChannel(const World& world);
  static bool is_allowed();
};

}  // namespace freshet
