// Passes over the whole state outside the step. `undone` is as in probes.hpp.
#pragma once

#include "fields.hpp"
#include "freshet/solver/readings.hpp"

namespace freshet::detail {

template <class Real>
class Survey {
 public:
  Survey(const Case& flood, const Subdomain& subdomain, const Fields<Real>& fields)
      : flood_(flood), grid_(flood.grid), subdomain_(subdomain), fields_(fields) {}

  /// Enters the state at time 0 in the maxima, and returns this rank's fastest wave.
  [[nodiscard]] double record_initial_state() const;
  [[nodiscard]] Values field(Quantity quantity, double undone, Values spare) const;
  [[nodiscard]] Values concentration(int tracer, double undone, Values spare) const;

  // These are collective.
  /// The greatest fall of the bed over one cell that has no friction, in metres. Steps do not count.
  [[nodiscard]] double greatest_frictionless_fall() const;
  [[nodiscard]] double volume(double undone) const;
  [[nodiscard]] double infiltrated_volume(double undone) const;
  [[nodiscard]] double amount(int tracer, double undone) const;
  [[nodiscard]] std::uint64_t state_hash() const;
  /// The first cell with the fastest wave, or the first that is broken.
  [[nodiscard]] CellIndex fastest_cell() const;

  [[nodiscard]] std::vector<std::string> saved_fields() const;
  [[nodiscard]] Values save(const std::string& name) const;
  void load(const std::string& name, const Values& values) const;

 private:
  using AnyArray = std::variant<Array<float>, Array<double>>;
  [[nodiscard]] std::map<std::string, AnyArray> saved_arrays() const;

  const Case& flood_;
  const Grid& grid_;
  const Subdomain& subdomain_;
  const Fields<Real>& fields_;
};

}  // namespace freshet::detail
