// The Views of a simulation. What a case does not use stays empty.
#pragma once

#include "diagnostics/maxima.hpp"
#include "freshet/grid/case_data.hpp"
#include "freshet/numerics/friction.hpp"
#include "sources/source_terms.hpp"

namespace freshet::detail {

template <class Real>
struct State {
  View1D<Real> h, hu, hv;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> at(Offset k) const { return {h(k), hu(k), hv(k)}; }
  KOKKOS_FORCEINLINE_FUNCTION void set(Offset k, Conserved<Real> cell) const {
    h(k) = cell.h;
    hu(k) = cell.hu;
    hv(k) = cell.hv;
  }
};

/// A field for each tracer, one after another.
template <class Real>
struct Concentrations {
  View1D<Real> values;
  Index stride = 0;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real* of(int tracer) const { return values.data() + tracer * stride; }
  [[nodiscard]] View1D<Real> field_of(int tracer) const { return component_of(values, tracer, stride); }
};

/// Each is 0 wherever its state is dry, so the tracers can sleep with the water.
template <class Real>
struct TracerFields {
  int count = 0;
  Concentrations<Real> now, before;
  Concentrations<Real> diffused;                 ///< `before`, after a step's diffusion
  Concentrations<double> soaked, soaked_before;  ///< what the soil has taken, as depth times concentration
  /// For each, a power of two that none of its concentrations exceeds. Exact sums count in it.
  std::vector<double> units;

  [[nodiscard]] bool diffuse() const { return diffused.values.size() > 0; }
};

template <class Real>
struct Fields {
  /// Declares them all, and allocates nothing.
  Fields(const Case& flood, const Layout& layout);
  /// Collective. Allocates them and reads the case's fields into them, but not into their halos.
  void load(const Case& flood, const Subdomain& subdomain, const CaseData& data, const RainReader& rain_reader);

  View1D<Real> bed;
  State<Real> now, before;
  Resistance resistance = Resistance::none;
  Parameter<Real> drag;
  Parameter<Real> rain;  ///< in m/s
  View1D<int> rain_patch;
  SourceTerms<Real> source_terms;
  Maxima<Real> maxima;
  TracerFields<Real> tracers;
  FieldRegistry registry;

  Index active_cells = 0;        ///< on all ranks
  std::uint64_t input_hash = 0;  ///< likewise
};

/// A band's part in the `input_hash`.
std::uint64_t hash_of(const Band& band, const Case& flood);

}  // namespace freshet::detail
