#include "clients/view/scene/paint.h"

#include "clients/view/scene/palette.h"

const char *const COLORING_NAMES[COLORING_COUNT] = {"body", "island", "sleep", "layer", "world"};

static Color part_color(const Mirror *mirror, const Body *body, const Part *part, uint32_t flags, Coloring coloring) {
    if (part->kind != PART_SOLID) return part->kind == PART_SENSOR ? COLOR_SENSOR : COLOR_LIQUID;
    bool fixed = body->kind == BODY_STATIC;
    Color plain = body->kind == BODY_KINEMATIC ? COLOR_KINEMATIC : COLOR_GROUND;
    switch (coloring) {
    case BY_ISLAND: return body->island ? palette_distinct(body->island) : plain;
    case BY_SLEEP: return body->kind != BODY_DYNAMIC ? plain : flags & ATOLL_ASLEEP ? COLOR_ASLEEP : COLOR_AWAKE;
    case BY_LAYER: return palette_distinct(part->layer);
    case BY_WORLD: return mirror->cosmetic ? COLOR_COSMETIC : fixed ? plain : COLOR_AUTHORITATIVE;
    default: return body->color;
    }
}

static uint32_t part_mark(const Body *body, const Part *part) {
    if (part->kind != PART_SOLID) return part->kind == PART_LIQUID ? MARK_RIPPLES : MARK_NONE;
    if (body->kind == BODY_STATIC) return body->painted ? MARK_MATT : MARK_GRID;
    return part->shape->rolls && !body->rig ? MARK_QUARTERS : MARK_NONE;
}

static void paint_world(Picture *picture, Mirror *mirror, Coloring coloring, uint64_t held) {
    const AtollFrame *frame = mirror->posed;
    Position eye = camera_eye(&picture->camera);
    for (uint32_t row = 0; row < frame->count; row++) {
        const Body *body = mirror_body_at(mirror, row);
        if (!body || frame->flags[row] & ATOLL_DISABLED) continue;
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
            array_push(&picture->solids, (Solid){instance, shape->form, shape->reach, shape->mesh});
        }
    }
}

void paint_bodies(Picture *picture, const Scene *scene, Coloring coloring, uint64_t held) {
    for (uint32_t i = 0; i < scene->mirrors.count; i++)
        paint_world(picture, scene->mirrors.items[i], coloring, i == 0 ? held : 0);
}
