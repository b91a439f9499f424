// A camera that orbits its target, or flies with it.
#pragma once

#include "daemon/base/vec.h"

// The tangent of half the vertical field of view.
#define CAMERA_SLOPE 0.36F

typedef struct {
    Position target;
    float distance;
    float yaw, pitch; // with both 0 it looks along -Z; a positive pitch looks down
    bool placed;      // by the user, so that it no longer frames the scene by itself
    bool angled;      // the user chose the side to frame it from
} Camera;

Camera camera_default(void);
Position camera_eye(const Camera *camera);
// Its right, its up, and its back.
Mat3 camera_axes(const Camera *camera);
// Through a point of the picture, whose top is at y = 1 and whose right is at x = width / height.
Vec3 camera_ray(const Camera *camera, float x, float y);

void camera_look(Camera *camera, Position eye, Position target);
void camera_orbit(Camera *camera, float yaw, float pitch);
// The same turn about the eye.
void camera_turn(Camera *camera, float yaw, float pitch);
void camera_zoom(Camera *camera, float factor);
// Along its own axes, in units of its distance.
void camera_move(Camera *camera, Vec3 step);
// Fits a box, which is relative to `origin`, into a picture of that width over height.
void camera_frame(Camera *camera, Position origin, Bounds box, float aspect);
