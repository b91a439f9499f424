#include "clients/view/camera.h"

#define NEAREST 0.02F
#define FURTHEST 2e6F

Camera camera_default(void) {
    return (Camera){.distance = 12, .yaw = 0.55F, .pitch = 0.28F};
}

Mat3 camera_axes(const Camera *camera) {
    float level = cosf(camera->pitch);
    Vec3 back = {sinf(camera->yaw) * level, sinf(camera->pitch), cosf(camera->yaw) * level};
    Vec3 right = {cosf(camera->yaw), 0, -sinf(camera->yaw)};
    return (Mat3){right, vec_cross(back, right), back};
}

Position camera_eye(const Camera *camera) {
    return position_add(camera->target, vec_scale(camera_axes(camera).z, camera->distance));
}

Vec3 camera_ray(const Camera *camera, float x, float y) {
    return vec_normalize(mat_apply(camera_axes(camera), (Vec3){x * CAMERA_SLOPE, y * CAMERA_SLOPE, -1}));
}

void camera_look(Camera *camera, Position eye, Position target) {
    Vec3 back = position_sub(eye, target);
    *camera = (Camera){.target = target,
                       .distance = vec_length(back),
                       .yaw = atan2f(back.x, back.z),
                       .pitch = atan2f(back.y, hypotf(back.x, back.z)),
                       .placed = true};
}

void camera_orbit(Camera *camera, float yaw, float pitch) {
    camera->yaw = remainderf(camera->yaw + yaw, 2 * PI);
    camera->pitch = float_clamp(camera->pitch + pitch, -PI / 2, PI / 2);
    camera->placed = true;
}

void camera_turn(Camera *camera, float yaw, float pitch) {
    Position eye = camera_eye(camera);
    camera_orbit(camera, yaw, pitch);
    camera->target = position_add(eye, vec_scale(camera_axes(camera).z, -camera->distance));
}

void camera_zoom(Camera *camera, float factor) {
    camera->distance = float_clamp(camera->distance * factor, NEAREST, FURTHEST);
    camera->placed = true;
}

void camera_move(Camera *camera, Vec3 step) {
    camera->target = position_add(camera->target, vec_scale(mat_apply(camera_axes(camera), step), camera->distance));
    camera->placed = true;
}

void camera_frame(Camera *camera, Position origin, Bounds box, float aspect) {
    const float margin = 1.04F;
    Vec3 half = vec_scale(vec_sub(box.high, box.low), 0.5F);
    Mat3 axes = camera_axes(camera);
    float distance = 2 * vec_length(half);
    for (int corner = 0; corner < 8; corner++) {
        Vec3 signs = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        Vec3 seen = mat_apply_transposed(axes, vec_multiply(half, signs));
        distance =
            float_max(distance, seen.z + margin * float_max(fabsf(seen.x) / aspect, fabsf(seen.y)) / CAMERA_SLOPE);
    }
    camera->target = position_add(origin, vec_add(box.low, half));
    camera->distance = float_clamp(distance, NEAREST, FURTHEST);
}
