#include "xdmf.hpp"

#include <fmt/format.h>

#include "variables.hpp"

namespace freshet::detail {
namespace {

// The mesh is one cell thick, because readers differ on 2D meshes. Its figures go in the order z, y, x.
constexpr const char* frame_start = R"(   <Grid Name="frame" GridType="Uniform">
    <Time Value="{time}"/>
    <Topology TopologyType="3DCoRectMesh" Dimensions="2 {node_rows} {node_columns}"/>
    <Geometry GeometryType="ORIGIN_DXDYDZ">
     <DataItem Dimensions="3" Format="XML" Precision="8">0 {y} {x}</DataItem>
     <DataItem Dimensions="3" Format="XML" Precision="8">{size} {size} {size}</DataItem>
    </Geometry>
)";

constexpr const char* one_frame_of = R"(<DataItem ItemType="HyperSlab" Dimensions="1 {cells}">
      <DataItem Dimensions="3 3" Format="XML" NumberType="Int">{frame} 0 0 1 1 1 1 {cells}</DataItem>
      {whole}
     </DataItem>)";

}  // namespace

std::string xdmf_text(const Case& flood, const std::string& fields_file, const std::vector<double>& times) {
  using namespace fmt::literals;
  const Grid& grid = flood.grid;
  const std::string cells = fmt::format("{} {}", grid.rows, grid.columns);
  std::string text =
      "<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n <Domain>\n  <Grid Name=\"flood\" GridType=\"Collection\" "
      "CollectionType=\"Temporal\">\n";
  for (std::size_t frame = 0; frame < times.size(); ++frame) {
    text += fmt::format(frame_start, "time"_a = times[frame], "node_rows"_a = grid.rows + 1,
                        "node_columns"_a = grid.columns + 1, "y"_a = grid.origin.y, "x"_a = grid.origin.x,
                        "size"_a = grid.cell_size);
    for (const Variable& variable : variables) {
      const bool has_time = variable.kind == Variable::in_frames;
      const std::string whole =
          fmt::format(R"(<DataItem Dimensions="{}{}" Format="HDF" NumberType="Float" Precision="{}">{}:/{}</DataItem>)",
                      has_time ? fmt::format("{} ", times.size()) : "", cells, flood.scheme.bytes_per_value(),
                      fields_file, variable.name);
      text += fmt::format(
          "    <Attribute Name=\"{}\" AttributeType=\"Scalar\" Center=\"Cell\">\n     {}\n    </Attribute>\n",
          variable.name,
          has_time ? fmt::format(one_frame_of, "cells"_a = cells, "frame"_a = frame, "whole"_a = whole) : whole);
    }
    text += "   </Grid>\n";
  }
  return text + "  </Grid>\n </Domain>\n</Xdmf>\n";
}

}  // namespace freshet::detail
