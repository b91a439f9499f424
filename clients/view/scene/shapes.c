#include "clients/view/scene/shapes.h"

#include "daemon/base/memory.h"

#include <inttypes.h>

// Each call may wait for a tick, so small shapes are fetched many at a time.
enum { BATCH = 128 };

// Edges are drawn a little rounded, to catch the light.
static float bevel(float half_thickness) {
    return float_min(0.09F * half_thickness, 0.03F);
}

static bool read_form(Shape *shape, Link *link, const char *world, Datum report) {
    float radius = field_number(report, "radius"), half_height = field_number(report, "half_height");
    if (field_is(report, "type", "sphere") || field_is(report, "type", "capsule")) {
        shape->form = FORM_CAPSULE;
        shape->size = (Vec3){0, half_height, 0};
        shape->rounding = radius;
        shape->rolls = half_height == 0;
        shape->reach = half_height + radius;
    } else if (field_is(report, "type", "box") || field_is(report, "type", "cylinder")) {
        shape->rolls = field_is(report, "type", "cylinder");
        shape->form = shape->rolls ? FORM_CYLINDER : FORM_BOX;
        Vec3 half =
            shape->rolls ? (Vec3){radius, half_height, radius} : datum_as_vector(datum_get(report, "half_extents"));
        shape->rounding = bevel(float_min(half.x, float_min(half.y, half.z)));
        shape->size = vec_add_scaled(half, (Vec3){1, 1, 1}, -shape->rounding);
    } else {
        shape->form = FORM_MESH;
        shape->size = (Vec3){1, 1, 1};
        shape->mesh = mesh_fetch(link, world, report);
        return shape->mesh != NULL;
    }
    return true;
}

static void add(Shapes *shapes, Link *link, const char *world, Datum report) {
    if (datum_is_nil(report)) return;
    Datum corners = datum_get(report, "bounds");
    Shape shape = {.id = field_integer(report, "id"),
                   .bounds = {datum_as_vector(datum_at(corners, 0)), datum_as_vector(datum_at(corners, 1))}};
    shape.reach = vec_length(vec_max(vec_abs(shape.bounds.low), vec_abs(shape.bounds.high)));
    if (!read_form(&shape, link, world, report)) return;
    map_set(&shapes->by_id, shape.id, shapes->list.count);
    array_push(&shapes->list, memcpy(memory_allocate(1, sizeof shape), &shape, sizeof shape));
}

static void fetch_batch(Shapes *shapes, Link *link, const char *world, const uint64_t *ids, uint32_t count) {
    char calls[BATCH * 64];
    int length = 0;
    for (uint32_t i = 0; i < count; i++)
        length += sprintf(calls + length, ",['shape.get', {'shape': %" PRIu64 ", 'packed': true}]", ids[i]);
    Datum replies = count > 1 ? link_call(link, world, "batch", "'calls': [%s]", calls + 1) : DATUM_NIL;
    for (uint32_t i = 0; i < count; i++) {
        // Without authority, the end of a batch is refused if ticks keep overtaking it.
        Datum report = datum_get(datum_at(replies, i), "result");
        if (datum_is_nil(report))
            report = link_call(link, world, "shape.get", "'shape': %" PRIu64 ", 'packed': true", ids[i]);
        add(shapes, link, world, report);
    }
}

void shapes_fetch(Shapes *shapes, Link *link, const char *world, Datum bodies) {
    Map asked = {0};
    uint64_t ids[BATCH];
    uint32_t count = 0;
    for (uint32_t body = 0; body < datum_count(bodies); body++) {
        Datum colliders = datum_get(datum_at(bodies, body), "colliders");
        for (uint32_t i = 0; i < datum_count(colliders); i++) {
            Datum collider = datum_at(colliders, i);
            uint64_t id = field_integer(collider, "shape");
            if (shapes_find(shapes, id) || map_get(&asked, id) != NONE) continue;
            map_set(&asked, id, 0);
            if (field_is(collider, "shape_type", "mesh") || field_is(collider, "shape_type", "heightfield"))
                fetch_batch(shapes, link, world, &id, 1);
            else
                ids[count++] = id;
            if (count < BATCH) continue;
            fetch_batch(shapes, link, world, ids, count);
            count = 0;
        }
    }
    fetch_batch(shapes, link, world, ids, count);
    map_free(&asked);
}

Shape *shapes_find(const Shapes *shapes, uint64_t id) {
    uint32_t index = map_get(&shapes->by_id, id);
    return index == NONE ? NULL : shapes->list.items[index];
}

static void shape_free(Shape *shape) {
    if (shape->mesh) mesh_free(shape->mesh);
    free(shape->mesh);
    free(shape);
}

void shapes_forget_ids(Shapes *shapes) {
    map_free(&shapes->by_id);
}

void shapes_drop_unused(Shapes *shapes) {
    for (uint32_t i = shapes->list.count; i-- > 0;) {
        Shape *shape = shapes->list.items[i];
        if (shape->users > 0) continue;
        const Shape *last = shapes->list.items[shapes->list.count - 1];
        if (shapes_find(shapes, shape->id) == shape) map_remove(&shapes->by_id, shape->id);
        if (shapes_find(shapes, last->id) == last) map_set(&shapes->by_id, last->id, i);
        array_remove(&shapes->list, i);
        shape_free(shape);
    }
}

void shapes_free(Shapes *shapes) {
    for (uint32_t i = 0; i < shapes->list.count; i++) shape_free(shapes->list.items[i]);
    array_free(&shapes->list);
    map_free(&shapes->by_id);
}
