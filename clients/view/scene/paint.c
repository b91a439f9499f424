#include "clients/view/scene/paint.h"

#include "clients/view/scene/palette.h"
#include "clients/view/scene/trim.h"

const char *const COLORING_NAMES[COLORING_COUNT] = {"body", "island", "sleep", "layer", "world"};

static bool is_wheel(const Mirror *mirror, const Body *body, const Part *part) {
    return part->shape->form == FORM_CYLINDER && body->kind == BODY_KINEMATIC &&
           mirror_rig_kind(mirror, body->rig) == RIG_KIND_VEHICLE;
}

// Pale wheels, steel trucks and black grip tape.
static Color skateboard_color(const Part *part) {
    if (part->shape->form != FORM_CAPSULE) return COLOR_TYRE;
    return part->shape->size.y == 0 ? COLOR_HUB : COLOR_STATIC;
}

static Color own_color(const Mirror *mirror, const Body *body, const Part *part) {
    if (body->painted || !body->rig || !part->shape) return body->color;
    if (mirror_rig_kind(mirror, body->rig) == RIG_KIND_SKATEBOARD) return skateboard_color(part);
    uint32_t borrowed = map_get(&mirror->ragdoll_colors, body->rig);
    return borrowed != NONE ? color_hex(borrowed, 255) : is_wheel(mirror, body, part) ? COLOR_TYRE : body->color;
}

static Color part_color(const Mirror *mirror, const Body *body, const Part *part, uint32_t flags, Coloring coloring) {
    if (part->kind != PART_SOLID) return part->kind == PART_SENSOR ? COLOR_SENSOR : COLOR_LIQUID;
    bool fixed = body->kind == BODY_STATIC;
    Color plain = body->kind == BODY_KINEMATIC ? COLOR_KINEMATIC : COLOR_GROUND;
    switch (coloring) {
    case BY_ISLAND: return body->island ? palette_distinct(body->island) : plain;
    case BY_SLEEP: return body->kind != BODY_DYNAMIC ? plain : flags & ATOLL_ASLEEP ? COLOR_ASLEEP : COLOR_AWAKE;
    case BY_LAYER: return palette_distinct(part->layer);
    case BY_WORLD: return mirror->cosmetic ? COLOR_COSMETIC : fixed ? plain : COLOR_AUTHORITATIVE;
    default: return own_color(mirror, body, part);
    }
}

static uint32_t part_mark(const Body *body, const Part *part) {
    if (part->kind != PART_SOLID) return part->kind == PART_LIQUID ? MARK_RIPPLES : MARK_NONE;
    if (body->kind == BODY_STATIC) return body->painted ? MARK_MATT : MARK_GRID;
    return part->shape->rolls && !body->rig ? MARK_QUARTERS : MARK_NONE;
}

static void paint_skin(Picture *picture, const Skin *skin, Color color) {
    Instance instance = {
        .pose = {position_sub(skin->origin, camera_eye(&picture->camera)), QUAT_IDENTITY},
        .size = {1, 1, 1},
        .rounding = skin->is_rope ? skin->radius : 0,
        .color = color,
        .mark = skin->is_volume ? MARK_NONE : MARK_MATT,
    };
    float reach = vec_length(vec_max(vec_abs(skin->bounds.low), vec_abs(skin->bounds.high))) + skin->radius;
    array_push(&picture->solids, (Solid){instance, FORM_MESH, reach, &skin->mesh, skin->mesh.edition});
}

static void paint_world(Picture *picture, Mirror *mirror, Coloring coloring, uint64_t held, uint64_t hidden,
                        const Map *replaced) {
    const AtollFrame *frame = mirror->posed;
    Position eye = camera_eye(&picture->camera);
    for (uint32_t row = 0; row < frame->count; row++) {
        const Body *body = mirror_body_at(mirror, row);
        if (!body || (hidden && body->rig == hidden) || frame->flags[row] & ATOLL_DISABLED) continue;
        if (!mirror->cosmetic && map_get(replaced, body->id) != NONE) continue;
        if (mirror_skin(mirror, body)) {
            Part whole = {.kind = PART_SOLID, .layer = body->layer};
            Color color = part_color(mirror, body, &whole, frame->flags[row], coloring);
            paint_skin(picture, body->skin, body->id == held ? COLOR_HELD : color);
        }
        Pose pose = frame_pose(frame, row, eye);
        for (const Part *part = body->parts; part < body->parts + body->part_count; part++) {
            const Shape *shape = part->shape;
            Instance instance = {
                .pose = pose_compose(pose, part->pose),
                .size = shape->size,
                .rounding = shape->rounding,
                .color = body->id == held ? COLOR_HELD : part_color(mirror, body, part, frame->flags[row], coloring),
                .mark = part_mark(body, part),
            };
            Solid solid = {instance, shape->form, shape->reach, .mesh = shape->mesh};
            array_push(&picture->solids, solid);
            if (!body->rig || part != body->parts) continue;
            if (is_wheel(mirror, body, part)) trim_wheel(picture, solid);
            if (shape->form == FORM_CAPSULE && mirror_rig_kind(mirror, body->rig) == RIG_KIND_CHARACTER)
                trim_character(picture, solid);
        }
    }
}

// The bodies that have twins in a cosmetic world.
static Map find_replaced(const Scene *scene) {
    Map replaced = {0};
    for (uint32_t i = 0; i < scene->mirrors.count; i++) {
        const Mirror *mirror = scene->mirrors.items[i];
        for (uint32_t k = 0; mirror->cosmetic && k < mirror->bodies.count; k++)
            if (mirror->bodies.items[k].replaces) map_set(&replaced, mirror->bodies.items[k].replaces, 0);
    }
    return replaced;
}

void paint_bodies(Picture *picture, const Scene *scene, Coloring coloring, uint64_t held, uint64_t hidden) {
    Map replaced = find_replaced(scene);
    for (uint32_t i = 0; i < scene->mirrors.count; i++)
        paint_world(picture, scene->mirrors.items[i], coloring, i == 0 ? held : 0, i == 0 ? hidden : 0, &replaced);
    map_free(&replaced);
}
