// The case's particles, which drift with the water. Each is kept by the rank that owns its cell.
#pragma once

#include "particle_store.hpp"
#include "state/subdomain_state.hpp"

namespace freshet::detail {

template <class Real>
class Particles {
 public:
  explicit Particles(SubdomainState<Real>& state);

  // These are collective.
  /// As `RestartRecord::particles` has them.
  void restore(const ParticleBlocks<double>& saved);
  /// After a step, once the halos of both its states are filled.
  void drift(const View1D<Clock<Real>>& clock);
  /// `time` may lie anywhere in the last step.
  [[nodiscard]] ParticleBlocks<ParticleReading> read(const Clock<Real>& clock, double time) const;
  [[nodiscard]] ParticleBlocks<double> save() const;
  [[nodiscard]] std::uint64_t hash() const;

 private:
  void keep_if_own(const Particle& particle, std::vector<Particle>& own) const;
  void assign(const std::vector<Particle>& own);

  const Case& flood_;
  const Subdomain& subdomain_;
  const Fields<Real>& fields_;
  Crests crests_;
  View1D<const std::uint8_t> exits_;
  ParticleStore store_;
  Kernel& kernel_;
};

/// On a rank that holds `box`, if they are evenly spread.
MemoryNeed memory_for_particles(const Case& flood, const Box& box);

}  // namespace freshet::detail
