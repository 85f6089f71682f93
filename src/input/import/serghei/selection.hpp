// Where one of SERGHEI's boundaries lies. SERGHEI sets the state of cells, and we the flux through faces.
#pragma once

#include <algorithm>

#include "import/common/boundary_list.hpp"
#include "import/common/outline.hpp"

namespace freshet::foreign::serghei {

inline double dot(Point flow, CellIndex normal) {
  return flow.x * static_cast<double>(normal.i) + flow.y * static_cast<double>(normal.j);
}

inline std::vector<Face> outer_faces(CellIndex cell, const Terrain& terrain) {
  std::vector<Face> faces;
  for (const Side side : all_sides) {
    if (terrain.is_active(cell) && !terrain.is_active(next_to(cell, side))) faces.push_back({cell, side});
  }
  return faces;
}

struct Selection {
  CellSet cells;
  std::vector<Face> faces;
  /// The faces' outward normals dotted with the flow, and summed. Negative at an inlet.
  double outflow = 0;
};

/// The active cells at the boundary whose centres lie in the polygon. Each gives those of its outer faces that `flow`
/// passes through, so that the wall beside a corner stays one; or, if it has none such, all of them.
inline Selection select(const Points& polygon, Point flow, const Terrain& terrain) {
  const Box near = cells_near(polygon, 0, terrain.grid, terrain.grid.box());
  const Polygon area(polygon);
  std::vector<std::vector<Face>> by_cell;
  CellIndex normals;  // summed in whole numbers, so that opposite faces cancel exactly
  for (Index n = 0; n < near.cells(); ++n) {
    const std::vector<Face> faces = outer_faces(near.cell_at(n), terrain);
    if (faces.empty() || !area.contains(terrain.grid.centre(near.cell_at(n)))) continue;
    for (const Face face : faces) normals = next_to(normals, face.side);
    by_cell.push_back(faces);
  }

  const double sense = dot(flow, normals) > 0 ? 1 : -1;
  const auto is_passed = [&](Face face) { return sense * dot(flow, next_to({}, face.side)) > 0; };
  Selection selection;
  for (const std::vector<Face>& faces : by_cell) {
    selection.cells.add(faces.front().cell);
    const bool has_passage = std::any_of(faces.begin(), faces.end(), is_passed);
    for (const Face face : faces) {
      if (is_passed(face)) selection.outflow += dot(flow, next_to({}, face.side));
      if (is_passed(face) || !has_passage) selection.faces.push_back(face);
    }
  }
  return selection;
}

}  // namespace freshet::foreign::serghei
