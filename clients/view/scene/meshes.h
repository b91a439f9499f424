// Hulls, meshes and heightfields as triangles to draw.
#pragma once

#include "clients/view/picture.h"
#include "clients/view/scene/link.h"

// `first` is shape.get's first chunk, and the rest are fetched. Returns NULL if the shape has gone meanwhile.
Mesh *mesh_fetch(Link *link, const char *world, Datum first);
