#include "particles.hpp"

#include "drift.hpp"
#include "freshet/grid/reductions.hpp"

namespace freshet::detail {
namespace {

/// x, y and a state.
constexpr Index values_per_particle = RestartRecord::values_per_particle;
using Triple = std::array<double, values_per_particle>;

std::vector<std::uint8_t> exits_of(const Case& flood, const Subdomain& subdomain,
                                   const std::vector<BoundaryCell>& cells) {
  std::vector<std::uint8_t> exits(subdomain.layout.size());
  for (const auto& [cell, beyond] : cells) {
    for (const Side side : all_sides) {
      if (beyond.at(side) >= 0 && flood.boundaries[beyond.at(side)].type != BoundaryType::wall)
        exits[subdomain.at(cell)] |= 1 << side;
    }
  }
  return exits;
}

Kokkos::Array<double, 2> along_x_and_y(Index x, Index y) { return {{static_cast<double>(x), static_cast<double>(y)}}; }

/// What `describe` says of the particles as they are now, in the order of their numbers.
ParticleBlocks<double> gathered(const World& world, const ParticleStore& store,
                                const std::function<Triple(const Particle&)>& describe) {
  using Entry = std::pair<Index, Triple>;
  std::vector<Entry> own;
  for (const Particle& particle : store.on_host()) own.emplace_back(particle.number, describe(particle));
  std::ranges::sort(own, {}, &Entry::first);
  return [world, own = std::move(own)](Index first, Index count) {
    std::vector<double> block(count * values_per_particle);
    const auto from = [&](Index number) { return std::ranges::lower_bound(own, number, {}, &Entry::first); };
    for (const auto& [number, values] : std::span(from(first), from(first + count))) {
      for (Index n = 0; n < values_per_particle; ++n) block[(number - first) * values_per_particle + n] += values.at(n);
    }
    world.sum(block);
    return block;
  };
}

}  // namespace

template <class Real>
Particles<Real>::Particles(SubdomainState<Real>& state)
    : flood_(state.flood),
      subdomain_(state.subdomain),
      fields_(state.fields),
      crests_(state.crests),
      exits_(to_device("freshet::solver::exits", exits_of(flood_, subdomain_, state.lists.boundary))),
      store_(subdomain_, flood_.parallel.halo, state.timers),
      kernel_(state.add_kernel(
          "particles", {static_cast<int>(divide_rounding_up(flood_.particle_count(), subdomain_.world.size())), 1},
          {2 * sizeof(Particle) + 10 * sizeof(Real), 45})) {
  const Grid& grid = flood_.grid;
  const auto in_cells = [&](double distance, Index cells) {
    return clamped(distance / grid.cell_size, 0.0, just_before(static_cast<double>(cells)));
  };
  std::vector<Particle> own;
  int number = 0;
  for (const Release& release : flood_.particles) {
    release.for_each_point([&](Point point) {
      const double x = in_cells(point.x - grid.origin.x, grid.columns);
      keep_if_own({{{x, in_cells(point.y - grid.origin.y, grid.rows)}}, {{0, 0}}, release.time, number++, false}, own);
    });
  }
  assign(own);
}

template <class Real>
void Particles<Real>::restore(const ParticleBlocks<double>& saved) {
  std::vector<Particle> own;
  auto release = flood_.particles.begin();
  Index end_of_release = release->count();
  for_each_particle_block(flood_.particle_count(), [&](Index first, Index count) {
    const std::vector<double> block = saved(first, count);
    for (Index n = 0; n < count; ++n) {
      while (first + n == end_of_release) end_of_release += (++release)->count();
      const double* values = &block[n * values_per_particle];
      keep_if_own({{{values[0], values[1]}}, {{0, 0}}, release->time, static_cast<int>(first + n), values[2] != 0},
                  own);
    }
  });
  subdomain_.world.together([&] { assign(own); });
}

template <class Real>
void Particles<Real>::keep_if_own(const Particle& particle, std::vector<Particle>& own) const {
  const Box& box = subdomain_.box;
  const auto is_within = [&](int axis, Index first, Index end) {
    return particle.at[axis] >= static_cast<double>(first) && particle.at[axis] < static_cast<double>(end);
  };
  if (is_within(0, box.first_column, box.end_column()) && is_within(1, box.first_row, box.end_row()))
    own.push_back(particle);
}

template <class Real>
void Particles<Real>::assign(const std::vector<Particle>& own) {
  store_.assign(own);
  kernel_.cover({{0, 0, 1, store_.used_slots()}});
}

template <class Real>
void Particles<Real>::drift(const View1D<Clock<Real>>& clock) {
  const Box& box = subdomain_.box;
  for (const Side backwards : {west, south}) {
    kernel_.launch(Drift<Real>{is_along_x(backwards) ? 0 : 1, store_.slots(), store_.outbox(), subdomain_.layout,
                               fields_.before, fields_.now, fields_.bed, crests_, exits_, clock,
                               along_x_and_y(box.first_column, box.first_row), along_x_and_y(box.columns, box.rows),
                               along_x_and_y(flood_.grid.columns, flood_.grid.rows), flood_.grid.cell_size});
    const RankGrid ranks = subdomain_.decomposition.rank_grid();
    if ((is_along_x(backwards) ? ranks.columns : ranks.rows) == 1) continue;
    store_.exchange(backwards);
    kernel_.cover({{0, 0, 1, store_.used_slots()}});
  }
}

template <class Real>
ParticleBlocks<ParticleReading> Particles<Real>::read(const Clock<Real>& clock, double time) const {
  const Grid& grid = flood_.grid;
  const auto depths = on_host(fields_.now.h);
  ParticleBlocks<double> triples = gathered(subdomain_.world, store_, [&](const Particle& particle) {
    const double seconds = Drift<Real>::seconds_adrift(particle, clock);
    const double overshoot = seconds > 0 ? std::min((clock.time - time) / seconds, 1.0) : 0;
    const auto in_metres = [&](int axis, Index cells) {
      return wrapped(particle.at[axis] - overshoot * particle.move[axis], static_cast<double>(cells)) * grid.cell_size;
    };
    const CellIndex cell{static_cast<Index>(particle.at[1]), static_cast<Index>(particle.at[0])};
    const ParticleState state = time < particle.release_time               ? ParticleState::waiting
                                : particle.is_gone                         ? ParticleState::gone
                                : wetness(depths(subdomain_.at(cell))) > 0 ? ParticleState::adrift
                                                                           : ParticleState::aground;
    return Triple{in_metres(0, grid.columns), in_metres(1, grid.rows), static_cast<double>(state)};
  });
  return [&grid, triples = std::move(triples)](Index first, Index count) {
    const std::vector<double> all = triples(first, count);
    std::vector<ParticleReading> readings;
    for (std::size_t n = 0; n < all.size(); n += values_per_particle)
      readings.push_back(
          {{grid.origin.x + all[n], grid.origin.y + all[n + 1]}, static_cast<ParticleState>(all[n + 2])});
    return readings;
  };
}

template <class Real>
ParticleBlocks<double> Particles<Real>::save() const {
  return gathered(subdomain_.world, store_, [](const Particle& particle) {
    return Triple{particle.at[0], particle.at[1], particle.is_gone ? 1.0 : 0.0};
  });
}

template <class Real>
std::uint64_t Particles<Real>::hash() const {
  std::uint64_t hash = 0;
  const ParticleBlocks<double> saved = save();
  for_each_particle_block(flood_.particle_count(), [&](Index first, Index count) {
    for (const double value : saved(first, count)) hash = hashed(hash, value);
  });
  return hash;
}

template class Particles<float>;
template class Particles<double>;

MemoryNeed memory_for_particles(const Case& flood, const Box& box) {
  if (flood.particles.empty()) return 0;
  const double share = static_cast<double>(box.cells()) / static_cast<double>(flood.grid.box().cells());
  constexpr double in_slots = 4 * sizeof(Particle);  // with the outbox, and as much again to spare
  constexpr double for_output = sizeof(Particle) + sizeof(Index) + sizeof(Triple);
  const auto count = static_cast<double>(flood.particle_count());
  return {static_cast<double>(Layout(box).size()) + count * share * in_slots, count * share * for_output};
}

}  // namespace freshet::detail
