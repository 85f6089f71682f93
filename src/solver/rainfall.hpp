// Keeps the rain field up to date, and counts what has fallen.
#pragma once

#include "fields.hpp"
#include "freshet/runtime/timers.hpp"

namespace freshet::detail {

template <class Real>
class Rainfall {
 public:
  Rainfall(const Case& flood, const Subdomain& subdomain, std::unique_ptr<RainReader> reader,
           const Fields<Real>& fields, Timers& timers);

  /// Collective. Starts the spell of constant rain that begins at `time`, after `fallen` m3.
  void start_spell(double time, double fallen);

  [[nodiscard]] double spell_start() const { return start_; }
  [[nodiscard]] double spell_end() const { return end_; }
  /// In m3, from time 0 to a time within the spell.
  [[nodiscard]] double fallen_by(double time) const { return fallen_before_ + discharge_ * (time - start_); }
  /// In m/s.
  [[nodiscard]] double heaviest() const { return heaviest_; }

 private:
  const Case& flood_;
  const Subdomain& subdomain_;
  std::unique_ptr<RainReader> reader_;
  Array<Real> rain_;
  Array<const int> patches_;
  Mirrored<double> patch_rates_;
  Index active_cells_;
  Timer& timer_;
  double start_ = 0;
  double end_ = 0;
  double fallen_before_ = 0;
  double discharge_ = 0;
  double heaviest_ = 0;
};

}  // namespace freshet::detail
