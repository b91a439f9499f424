#include "clients/view/scene/trim.h"

#include "clients/view/scene/palette.h"

static void add_trim(Picture *picture, const Solid *bearer, Form form, Pose pose, Vec3 size, float rounding,
                     Color color) {
    Instance instance = {pose_compose(bearer->instance.pose, pose), size, rounding, color, MARK_NONE};
    array_push(&picture->solids, (Solid){instance, form, vec_length(size) + rounding, .mesh = NULL});
}

void trim_character(Picture *picture, Solid capsule) {
    float radius = capsule.instance.rounding, neck = capsule.instance.size.y;
    add_trim(picture, &capsule, FORM_BOX, (Pose){{0, neck + 0.1F * radius, 0.6F * radius}, {0, 0, 0, 1}},
             vec_scale((Vec3){0.62F, 0.22F, 0.42F}, radius), 0.08F * radius, COLOR_TYRE);
    // A pack, since a chase camera sees only its back.
    add_trim(picture, &capsule, FORM_BOX, (Pose){{0, 0.3F * neck, -0.85F * radius}, {0, 0, 0, 1}},
             (Vec3){0.52F * radius, 0.36F * neck, 0.3F * radius}, 0.08F * radius, COLOR_HUB);
}

void trim_wheel(Picture *picture, Solid tyre) {
    const Pose middle = {{0, 0, 0}, {0, 0, 0, 1}};
    float radius = tyre.instance.size.x + tyre.instance.rounding, side = tyre.instance.size.y + tyre.instance.rounding;
    add_trim(picture, &tyre, FORM_CYLINDER, middle, (Vec3){0.6F * radius, side, 0.6F * radius}, 0.02F * radius,
             COLOR_HUB);
    // One bar, since the fewer the spokes, the faster it can spin before it seems to go backward.
    add_trim(picture, &tyre, FORM_BOX, middle, (Vec3){0.6F * radius, side, 0.08F * radius}, 0.04F * radius, COLOR_TYRE);
}
