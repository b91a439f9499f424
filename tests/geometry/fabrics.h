// What is true of every fabric, and meshes to make them of.
#pragma once

#include "daemon/geometry/fabric/fabric.h"
#include "tests/geometry/meshes.h"

// Builds it, and checks its colours, its neighbours, its measures and that its tables give it again.
Fabric *build_sound_fabric(const FabricForm *form);

// That building it is refused for this field, with these words.
ShapeError expect_refused_form(const FabricForm *form, const char *field, const char *words);

// The form borrows the soup, and `corners`, which is for free(). A `cell_size` of 0 makes cloth.
FabricForm form_of_soup(const Soup *soup, float cell_size, uint32_t **corners);

// Facing out, and by latitude and longitude: its seam is open by a rounding, and its poles have collapsed triangles.
void soup_add_ball(Soup *soup, Vec3 centre, float radius, uint32_t rings);
void soup_turn_over(Soup *soup, uint32_t first_triangle, uint32_t count);

// The least and the greatest angle between two faces of a cell, in degrees.
void cells_dihedral_range(const Fabric *fabric, double *least, double *most);
