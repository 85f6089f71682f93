#include "freshet/solver/simulation.hpp"
#include "pond.hpp"

using namespace freshet;
using namespace freshet::detail;

TEST_CASE("all that happens to a field follows from its declaration") {
  const Subdomain subdomain = whole_of(pond(1, 3, 2));
  FieldRegistry registry(subdomain.layout);
  View1D<double> now, before;
  View1D<float> constant;
  registry.add<double>({"heat", Role::history, {&now, &before}, 7});
  registry.add<float>({"albedo", Role::input, {&constant}});
  const auto heat = [&] { return std::get<std::vector<double>>(registry.save("heat")); };

  CHECK(registry.bytes_per_cell() == 2 * 8 + 4);
  CHECK(now.size() == 0);
  registry.allocate(true);
  registry.allocate(false);
  CHECK(registry.saved_names() == std::vector<std::string>{"heat"});

  const std::vector<double> loaded{1, 2, 3, 4, 5, 6};
  registry.load(subdomain, "heat", loaded);
  CHECK(on_host(now)(subdomain.at({1, 0})) == 4);
  registry.swap_now_and_before();
  CHECK(heat() == std::vector<double>(6, 7));
  registry.swap_now_and_before();
  CHECK(heat() == loaded);
  CHECK_THROWS_AS(registry.find("cold"), RunError);
}

TEST_CASE("physics that a case does not use takes no memory") {
  Case flood = pond(1);
  flood.output.fields = false;
  const auto bytes = [&] { return Fields<double>(flood, Layout(flood.grid.box())).registry.bytes_per_cell(); };
  CHECK(bytes() == 7 * 8);
  flood.friction = {FrictionLaw::manning, {0.03}};
  flood.wind.emplace();
  CHECK(bytes() == 7 * 8);
  flood.friction = {FrictionLaw::manning, {Formula{"x / 100"}}};
  CHECK(bytes() == 8 * 8);
  flood.scheme.order = 2;
  CHECK(bytes() == 8 * 8);
}

TEST_CASE("each tracer is a field of its own in a checkpoint, and is 0 on dry land") {
  Case flood = pond(0, 2, 1);
  flood.output.fields = false;
  flood.initial.water.from = Formula{"x < 2 ? 1 : 0"};
  flood.tracers = {{"salt", {35.0}, 0, 0, {}}, {"dye", {2.0}, 0, 0, {}}};
  const Parts parts(flood);
  CHECK(parts.local.fields.registry.saved_names() ==
        std::vector<std::string>{"depth", "discharge_x", "discharge_y", "tracer_dye", "tracer_salt"});
  CHECK(parts.saved("tracer_salt") == std::vector<double>{35, 0});
  CHECK(parts.saved("tracer_dye") == std::vector<double>{2, 0});
  CHECK(amount_of(parts.local, 0, 0) == 35 * 4);
}

TEST_CASE("the hash sees the water and where it is, but not the maxima") {
  const Parts parts(pond(1, 2, 1));
  const auto hash_with = [&](const std::string& name, const std::vector<double>& values) {
    parts.local.fields.registry.load(parts.local.subdomain, name, values);
    return parts.local.hash();
  };
  const std::uint64_t first = hash_with("depth", {1, 2});
  CHECK(hash_with("max_depth", {9, 9}) == first);
  CHECK(hash_with("depth", {2, 1}) != first);
  CHECK(hash_with("depth", {1, 2}) == first);
}

TEST_CASE("a reading within the last step lies between its two ends") {
  const Parts parts(pond(1));
  const FieldRegistry& registry = parts.local.fields.registry;
  registry.swap_now_and_before();
  registry.load(parts.local.subdomain, "depth", std::vector<double>(24, 3));
  CHECK(water_volume(parts.local, 0) == 3 * 24 * 4);
  CHECK(water_volume(parts.local, 0.25) == 2.5 * 24 * 4);
}

TEST_CASE("flows are summed for each owner, and go on after a restart") {
  const auto three_faces = [] { return FlowTotals(World(), {1, 0, 1}, 2); };
  const FlowTotals totals = three_faces();
  std::vector<FlowTotal> faces(3);
  faces[0].record(4);
  faces[0].record(2);
  faces[1].record(-3);
  faces[2].record(1);
  Kokkos::deep_copy(totals.on_device(), HostSpan<const FlowTotal>(faces.data(), faces.size()));
  CHECK(totals.flows(0)[0].out == 3);
  CHECK(totals.flows(0)[1].in == 7);
  CHECK(totals.flows(0.5)[1].in == 7 - (2 + 1) / 2.0);

  FlowTotals restarted = three_faces();
  const std::vector<std::int64_t> saved = totals.save();
  CHECK(restarted.restore(saved).empty());
  CHECK(restarted.flows(0)[1].in == 7);
  CHECK_THROWS_AS(restarted.restore(std::span(saved).subspan(1)), RunError);
}

TEST_CASE("the solver reads only the data that it is handed") {
  Case flood = pond(0, 2, 1);
  flood.bed.from = std::filesystem::path("no such file.asc");
  CaseData data = data_of(flood);
  data.read_fields = [](const World& /*world*/, const Box& window, const auto& use) {
    const std::vector<double> zeros{0, 0};
    use(Band{window, {5, 6}, {2, 1}, zeros, zeros, zeros, zeros, {}, {}});
  };
  Timers timers(flood.timers);
  const auto simulation = Simulation::create_from(data, flood, World(), timers);
  CHECK(std::get<std::vector<double>>(simulation->field(Quantity::bed, 0)) == std::vector<double>{5, 6});
  CHECK(simulation->budget(0).initial == 3 * 4);
}
