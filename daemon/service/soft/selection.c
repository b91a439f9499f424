#include "daemon/service/soft/selection.h"

#include "daemon/base/memory.h"
#include "daemon/service/values.h"
#include "schemas/entries.h"

static const char *const way_fields[] = {NULL, "particles", "vertices", "region", "near"};

// m: a region takes in what rounding has put just outside it.
#define REGION_MARGIN 1e-5F

static bool read_indices(Selection *selection, const Value *given, Refusal *refusal) {
    static const SchemaType index = {KIND_INTEGER, .high = UINT32_MAX};
    const char *field = way_fields[selection->by];
    Entries entries;
    if (!entries_open(&entries, given, &index, field, refusal)) return false;
    if (entries.count == 0) return refuse(refusal, REFUSED_INVALID, field, "must not be empty");
    if (entries.count > MAX_SELECTED)
        return refuse(refusal, REFUSED_LIMIT, field, "may have at most %d items, not %u", MAX_SELECTED, entries.count);
    for (uint32_t i = 0; i < entries.count; i++) {
        Value item;
        if (!entries_read(&entries, i, &item, refusal)) return false;
        array_push(&selection->indices, (uint32_t)item.integer);
    }
    return true;
}

static bool read_region(Selection *selection, const Value *given, Refusal *refusal) {
    static const SchemaType vector = {.kind = KIND_VECTOR};
    if (!value_region(given, &(Bounds){0}, refusal)) return false;
    Value low = value_item(given, &vector, 0), high = value_item(given, &vector, 1);
    selection->low = value_position(&low);
    selection->high = value_position(&high);
    return true;
}

bool selection_read(Selection *selection, const ParticleParams *params, Refusal *refusal) {
    const Value *ways[] = {NULL, &params->particles, &params->vertices, &params->region, &params->near};
    *selection = (Selection){.in_form = params->frame.integer == FRAME_FORM,
                             .low = value_position(&params->near),
                             .radius = (float)params->radius.number};
    for (SelectionWay by = BY_PARTICLES; by <= BY_NEAR; by++) {
        if (!ways[by]->given) continue;
        if (selection->by)
            return refuse(refusal, REFUSED_INVALID, way_fields[by], "cannot go with `%s`", way_fields[selection->by]);
        selection->by = by;
    }
    if (params->radius.given && selection->by != BY_NEAR)
        return refuse(refusal, REFUSED_INVALID, "radius", "needs `near`");
    if (params->frame.given && selection->by < BY_REGION)
        return refuse(refusal, REFUSED_INVALID, "frame", "needs `region` or `near`");
    if (selection->by == BY_REGION) return read_region(selection, &params->region, refusal);
    return selection->by == BY_NOTHING || selection->by == BY_NEAR ||
           read_indices(selection, ways[selection->by], refusal);
}

void selection_free(Selection *selection) {
    array_free(&selection->indices);
}

// Vertices may share a particle.
static bool choose_index(const Selection *selection, const Fabric *fabric, uint32_t index, bool *seen,
                         IndexArray *chosen, Refusal *refusal) {
    bool is_vertex = selection->by == BY_VERTICES;
    uint32_t count = is_vertex ? fabric->vertex_count : fabric->particle_count;
    if (index >= count)
        return refuse(refusal, REFUSED_NOT_FOUND, NULL, "there are %u %s, so there is no %u", count,
                      way_fields[selection->by], index);
    uint32_t particle = is_vertex ? fabric->vertex_particles[index] : index;
    if (particle == NONE) return refuse(refusal, REFUSED_INVALID, NULL, "the vertex %u is in no triangle", index);
    if (seen[particle]) return is_vertex || refuse(refusal, REFUSED_INVALID, NULL, "%u is given twice", index);
    seen[particle] = true;
    array_push(chosen, particle);
    return true;
}

static bool choose_indices(const Selection *selection, const Fabric *fabric, IndexArray *chosen, Refusal *refusal) {
    bool *seen = memory_allocate(fabric->particle_count, sizeof *seen), sound = true;
    for (uint32_t i = 0; sound && i < selection->indices.count; i++)
        sound = choose_index(selection, fabric, selection->indices.items[i], seen, chosen, refusal) ||
                refusal_at(refusal, i) || refusal_within(refusal, way_fields[selection->by]);
    free(seen);
    return sound;
}

static bool choose_in_region(const Selection *selection, const Vec3 *positions, uint32_t count, Placement frame,
                             IndexArray *chosen, Refusal *refusal) {
    Bounds region = {position_sub(selection->low, frame.position), position_sub(selection->high, frame.position)};
    region = bounds_grow(region, REGION_MARGIN);
    Bounds all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 point = quat_rotate(frame.rotation, positions[i]);
        if (bounds_contain(region, (Bounds){point, point})) array_push(chosen, i);
        all = bounds_union(all, (Bounds){point, point});
    }
    Position low = position_add(frame.position, all.low), high = position_add(frame.position, all.high);
    return chosen->count > 0 ||
           refuse(refusal, REFUSED_INVALID, "region", "holds no particle; they lie from [%g, %g, %g] to [%g, %g, %g]",
                  low.x, low.y, low.z, high.x, high.y, high.z);
}

static void choose_near(const Selection *selection, const Vec3 *positions, uint32_t count, Placement frame,
                        IndexArray *chosen) {
    Vec3 point = quat_unrotate(frame.rotation, position_sub(selection->low, frame.position));
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float squared = vec_length_squared(vec_sub(positions[i], point));
        if (squared < least) least = squared, nearest = i;
    }
    for (uint32_t i = 0; i < count; i++)
        if (i == nearest || vec_length(vec_sub(positions[i], positions[nearest])) < selection->radius)
            array_push(chosen, i);
}

bool selection_apply(const Selection *selection, const Fabric *fabric, const Vec3 *positions, Placement frame,
                     IndexArray *chosen, Refusal *refusal) {
    uint32_t count = fabric->particle_count;
    if (selection->in_form) positions = fabric->positions, frame = (Placement){.rotation = QUAT_IDENTITY};
    switch (selection->by) {
    case BY_PARTICLES:
    case BY_VERTICES: return choose_indices(selection, fabric, chosen, refusal);
    case BY_REGION: return choose_in_region(selection, positions, count, frame, chosen, refusal);
    case BY_NEAR: choose_near(selection, positions, count, frame, chosen); return true;
    default:
        for (uint32_t i = 0; i < count; i++) array_push(chosen, i);
        return true;
    }
}
