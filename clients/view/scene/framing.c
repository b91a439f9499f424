#include "clients/view/scene/framing.h"

// The share of bodies at each end of each axis that may be left out, as having fallen off the world.
#define STRAYS 0.01F
// Those, and static bodies, count after all if they fit in the rest's box, grown by a share of its diagonal or else by
// so many metres.
#define SURROUNDINGS 0.15F
#define LEAST_SURROUNDINGS 4.0F
#define FLAT_PITCH 0.5F
#define PITCH_STEP 0.35F

enum { MOST_SAMPLES = 4096 };

typedef Array(Bounds) Boxes;

static Bounds body_bounds(const Body *body, Pose pose) {
    Bounds all = BOUNDS_EMPTY;
    for (const Part *part = body->parts; part < body->parts + body->part_count; part++) {
        Pose placed = pose_compose(pose, part->pose);
        Bounds own = part->shape->bounds;
        Vec3 half = vec_scale(vec_sub(own.high, own.low), 0.5F), centre = pose_apply(placed, vec_add(own.low, half));
        Mat3 axes = mat_from_quat(placed.rotation);
        half = mat_apply((Mat3){vec_abs(axes.x), vec_abs(axes.y), vec_abs(axes.z)}, half);
        all = bounds_union(all, (Bounds){vec_sub(centre, half), vec_add(centre, half)});
    }
    return all;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// A box about most of the boxes.
static Bounds trimmed(const Boxes *boxes) {
    uint32_t stride = boxes->count / MOST_SAMPLES + 1;
    float sides[6], samples[MOST_SAMPLES];
    for (int side = 0; side < 6; side++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < boxes->count; i += stride) {
            memcpy(sides + side, (const char *)&boxes->items[i] + side * sizeof(float), sizeof(float));
            samples[count++] = sides[side];
        }
        qsort(samples, count, sizeof *samples, compare_floats);
        uint32_t strays = (uint32_t)(STRAYS * (float)count);
        sides[side] = samples[side < 3 ? strays : count - 1 - strays];
    }
    return (Bounds){vec_from(sides), vec_from(sides + 3)};
}

// Grows the core to hold those of the boxes that lie about it.
static Bounds gather(Bounds core, const Boxes *boxes) {
    Bounds around =
        bounds_grow(core, float_max(SURROUNDINGS * vec_length(vec_sub(core.high, core.low)), LEAST_SURROUNDINGS));
    for (uint32_t i = 0; i < boxes->count; i++)
        if (bounds_contain(around, boxes->items[i])) core = bounds_union(core, boxes->items[i]);
    return core;
}

static bool is_hidden(Scene *scene, const Camera *camera, Position place) {
    Link *link = &scene->link;
    Vec3 toward = position_sub(place, camera_eye(camera));
    return !datum_is_nil(link_call(
        link, scene->world, "query.ray", "'origin': %s, 'direction': %s, 'max_distance': %g, 'types': ['static']",
        link_position(link, camera_eye(camera)), link_vector(link, toward), 0.9 * vec_length(toward)));
}

// Under a roof no pitch helps, and it keeps the one that it had.
static void look_over_walls(Camera *camera, Scene *scene, Position origin, Bounds box, Position middle, float aspect) {
    Camera raised = *camera;
    while (is_hidden(scene, &raised, middle)) {
        raised.pitch += PITCH_STEP;
        if (raised.pitch > PI / 2) return;
        camera_frame(&raised, origin, box, aspect);
    }
    *camera = raised;
}

bool framing_fit(Camera *camera, Scene *scene, float aspect) {
    Mirror *mirror = scene_world(scene);
    const AtollFrame *frame = mirror->frame;
    if (frame->count == 0) return false;
    Position origin = frame_position(frame, frame->count / 2);
    Boxes movers = {0}, fixed = {0};
    for (uint32_t row = 0; row < frame->count; row++) {
        const Body *body = mirror_body_at(mirror, row);
        if (!body || frame->flags[row] & ATOLL_DISABLED) continue;
        const Skin *skin = mirror_skin(mirror, body);
        if (skin) {
            Vec3 shift = position_sub(skin->origin, origin);
            array_push(&movers, (Bounds){vec_add(skin->bounds.low, shift), vec_add(skin->bounds.high, shift)});
        }
        if (body->part_count == 0) continue;
        Boxes *boxes = body->kind == BODY_STATIC ? &fixed : &movers;
        array_push(boxes, body_bounds(body, frame_pose(frame, row, origin)));
    }
    bool any = movers.count + fixed.count > 0;
    if (any) {
        Bounds core = trimmed(movers.count ? &movers : &fixed), box = gather(gather(core, &movers), &fixed);
        Position middle = position_add(origin, vec_scale(vec_add(core.low, core.high), 0.5F));
        // What is spread out flat is better seen from higher up.
        Vec3 size = vec_sub(box.high, box.low);
        if (!camera->angled && size.y < float_min(size.x, size.z) / 5)
            camera->pitch = float_max(camera->pitch, FLAT_PITCH);
        camera_frame(camera, origin, box, aspect);
        if (movers.count && !camera->angled) look_over_walls(camera, scene, origin, box, middle, aspect);
    }
    array_free(&movers);
    array_free(&fixed);
    return any;
}
