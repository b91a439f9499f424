// Beside soft.h: readings of a soft body's cells. Each is for a body that has its fabric, and takes time in proportion
// to it.
#pragma once

#include "daemon/physics/api/soft.h"

// Under SOFT_FEM a cell's load is its von Mises stress in Pa, by its areas at rest. Under SOFT_CONSTRAINTS it is the
// greatest share by which one of its edges is longer or shorter than at rest.
typedef struct {
    float volume; // against that at rest. It is below 0 if the cell is inside out
    float load;
} CellReading;

typedef struct {
    uint32_t inverted; // the cells that are flat or inside out
    float greatest_load;
} CellsReading;

// `cells` has room for one for each of the fabric's, or is NULL.
CellsReading soft_read_cells(const World *world, BodyId id, CellReading *cells);

// Of a SOFT_FEM body, in a microsecond or two: the greatest load among the cells around an edge, over its Young's
// modulus. That is the strain of a bar that bears as much. It is infinite if one of them is flat or inside out.
float soft_read_strain_around(const World *world, BodyId id, const FabricEdge *edge);

// What a SOFT_FEM material comes to under the world's settings. It is the material's own unless that would need more
// passes than a substep may have.
typedef struct {
    float young, poisson;
    uint32_t passes; // over its cells, in each substep
} SoftElasticity;

SoftElasticity soft_elasticity(const World *world, BodyId id);
