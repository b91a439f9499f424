#include "clients/view/draw/view.h"

// Each shadow map covers what is in sight up to so many times the camera's distance from its target.
static const float CASCADE_ENDS[CASCADES] = {0.7F, 1.5F, 6};

static void store(Padded columns[3], Mat3 axes) {
    columns[0].v = axes.x;
    columns[1].v = axes.y;
    columns[2].v = axes.z;
}

// The radius goes up in steps, and the map moves by whole texels of the world, so that shadows do not crawl.
static Padded fit_cascade(const View *view, Position eye, float start, float end, int shadow_size) {
    const float step = 1.15F;
    float middle = (start + 2 * end) / 3;
    float radius = 1.05F * hypotf(end - middle, end * hypotf(view->slope[0], view->slope[1]));
    radius = powf(step, ceilf(logf(radius) / logf(step)));
    float centre[3];
    for (int i = 0; i < 3; i++) {
        Vec3 axis = view->sun[i].v;
        double of_eye = eye.x * axis.x + eye.y * axis.y + eye.z * axis.z;
        double ahead = -middle * vec_dot(view->camera[2].v, axis);
        centre[i] = (float)(ahead - remainder(of_eye + ahead, 2.0 * radius / shadow_size));
    }
    return (Padded){{centre[0], centre[1], centre[2]}, radius};
}

View view_make(const Camera *camera, int width, int height, int shadow_size) {
    Position eye = camera_eye(camera);
    View view = {
        .grid_origin = {(float)remainder(eye.x, 100), 0, (float)remainder(eye.z, 100)},
        .near = camera->distance / 100,
        .slope = {CAMERA_SLOPE * (float)width / (float)height, CAMERA_SLOPE},
        .pixels = {(float)width, (float)height},
        .focus = camera->distance,
    };
    store(view.camera, camera_axes(camera));
    store(view.sun, camera_axes(&(Camera){.yaw = -0.62F, .pitch = 0.66F}));
    for (int i = 0; i < CASCADES; i++)
        view.cascades[i] = fit_cascade(&view, eye, i ? CASCADE_ENDS[i - 1] * view.focus : 0,
                                       CASCADE_ENDS[i] * view.focus, shadow_size);
    return view;
}

unsigned view_passes(const View *view, Vec3 centre, float radius) {
    float ahead = -vec_dot(centre, view->camera[2].v);
    bool in_sight = true;
    // The distance beyond a side of the frustum is this excess over sqrt(1 + slope²), which is under 1 + slope.
    for (int i = 0; i < 2; i++)
        in_sight &= fabsf(vec_dot(centre, view->camera[i].v)) - ahead * view->slope[i] < radius * (1 + view->slope[i]);
    unsigned passes = (unsigned)in_sight << CASCADES;
    float x = vec_dot(centre, view->sun[0].v), y = vec_dot(centre, view->sun[1].v);
    for (int i = 0; i < CASCADES; i++) {
        const Padded *cascade = &view->cascades[i];
        passes |= (unsigned)(float_max(fabsf(x - cascade->v.x), fabsf(y - cascade->v.y)) < cascade->w + radius) << i;
    }
    return passes;
}
