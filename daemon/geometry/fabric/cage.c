#include "daemon/geometry/fabric/cage.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/fabric/surface.h"

// No vertex is further than this from a particle.
#define BINDING_REACH 4.0

bool cage_refuse_size(const Making *making) {
    return mesh_refuse(making->error, true, "cell_size",
                       "the mesh has so many thin or hidden parts that %d cells would not fill it: try twice the size",
                       FABRIC_MAX_CELLS);
}

static bool check_surface(const Surface *surface, ShapeError *error) {
    const Vec3 *ends = surface->opening;
    if (surface->open_edges > 0)
        return mesh_refuse(error, false, "triangles",
                           "a filled mesh must be closed, but %u edges are open: one is from [%.4g, %.4g, %.4g] to "
                           "[%.4g, %.4g, %.4g]",
                           surface->open_edges, ends[0].x, ends[0].y, ends[0].z, ends[1].x, ends[1].y, ends[1].z);
    return surface->has_volume || mesh_refuse(error, false, "triangles", "the mesh is flat, and has no volume to fill");
}

// Returns the least of the weights.
static double weigh_in_cell(const Pattern *pattern, uint32_t cell, Vec3 point, FabricBinding *binding) {
    Precise to[4];
    for (uint32_t k = 0; k < 4; k++)
        to[k] = offset_between(point, pattern->positions.items[pattern->corners.items[4 * cell + k]]);
    double parts[4], whole = 0, least = INFINITY;
    for (uint32_t k = 0; k < 4; k++) whole += parts[k] = precise_dot(precise_cross(to[k ^ 1], to[k ^ 2]), to[k ^ 3]);
    binding->cell = cell;
    for (uint32_t k = 0; k < 4; k++) {
        binding->weights[k] = (float)(parts[k] / whole);
        if (parts[k] / whole < least) least = parts[k] / whole;
    }
    return least;
}

// To the cell that holds the point, or that it is least far out of. It looks about the nearest particle, and then about
// the corners of the best cell for as long as that gives a better.
static FabricBinding bind_point(const Pattern *pattern, const Holders *holders, uint32_t nearest, Vec3 point) {
    FabricBinding best, tried;
    double most = weigh_in_cell(pattern, holders->items[holders->starts[nearest]], point, &best);
    for (uint32_t from = NONE; most < 0 && from != best.cell;) {
        from = best.cell;
        for (uint32_t k = 0; k < 4 && from == best.cell; k++) {
            uint32_t particle = pattern->corners.items[4 * from + k];
            for (uint32_t i = holders->starts[particle]; most < 0 && i < holders->starts[particle + 1]; i++) {
                double least = weigh_in_cell(pattern, holders->items[i], point, &tried);
                if (least > most) most = least, best = tried;
            }
        }
    }
    return best;
}

// A vertex that is in no triangle, or only in those with no area, may be anywhere. It is put in the first cell.
static bool bind_vertices(const Surface *surface, const Survey *survey, const Making *making, Pattern *pattern) {
    const FabricBinding adrift = {0, {0.25F, 0.25F, 0.25F, 0.25F}};
    Holders holders = tuples_holders(pattern_cells(pattern));
    Buckets particles = {.size = 1};
    for (uint32_t i = 0; i < pattern->positions.count; i++) buckets_add(&particles, pattern->positions.items[i]);
    FabricBinding *bindings = memory_allocate(survey->points.count, sizeof *bindings);
    uint32_t done = 0;
    for (; done < survey->points.count && making_goes_on(making); done++) {
        Vec3 point = survey->points.items[done];
        uint32_t nearest = buckets_nearest(&particles, point, 0.6);
        if (nearest == NONE) nearest = buckets_nearest(&particles, point, BINDING_REACH);
        bindings[done] = nearest == NONE ? adrift : bind_point(pattern, &holders, nearest, point);
    }
    for (uint32_t i = 0; i < surface->welds.count; i++)
        array_push(&pattern->bindings, surface->welds.items[i] == NONE ? adrift : bindings[surface->welds.items[i]]);
    free(bindings);
    buckets_free(&particles);
    holders_free(&holders);
    return done == survey->points.count;
}

static bool fill(const FabricForm *form, const Surface *surface, const Making *making, Pattern *pattern) {
    Bounds bounds = corners_bounds(surface->points.items, surface->corners.items, surface->corners.count);
    Precise centre = precise_scale(precise_add(precise_from(bounds.low), precise_from(bounds.high)), 0.5);
    double spacing = cage_spacing(form->cell_size, bounds_extent(bounds));
    Survey survey = {.corners = surface->corners.items, .triangle_count = surface->corners.count / 3};
    for (uint32_t i = 0; i < surface->points.count; i++) {
        Precise offset = precise_sub(precise_from(surface->points.items[i]), centre);
        array_push(&survey.points, precise_round(precise_scale(offset, 1 / spacing)));
    }
    bool filled = survey_mesh(&survey, making) && cage_choose_cells(&survey, making, pattern) &&
                  cage_fit(&survey, making, pattern) && bind_vertices(surface, &survey, making, pattern);
    for (uint32_t i = 0; i < pattern->positions.count; i++) {
        Vec3 *position = &pattern->positions.items[i];
        *position = precise_round(precise_add_scaled(centre, precise_from(*position), spacing));
    }
    survey_free(&survey);
    return filled;
}

bool pattern_cage(const FabricForm *form, const Making *making, Pattern *pattern) {
    Surface surface;
    bool filled = surface_mend(form, making, &surface) && check_surface(&surface, making->error) &&
                  fill(form, &surface, making, pattern);
    pattern->skin_corners = surface.vertex_corners;
    surface.vertex_corners = (IndexArray){0};
    surface_free(&surface);
    return filled;
}
