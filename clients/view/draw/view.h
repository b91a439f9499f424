// Where the camera and the sun look in one picture, as the shaders' uniform block.
#pragma once

#include "clients/view/camera.h"

enum { CASCADES = 3 };

// A vec4, or a column of a mat3.
typedef struct {
    Vec3 v;
    float w;
} Padded;

// As in shaders/common.glsl, which explains each field.
typedef struct {
    Padded camera[3], sun[3], cascades[CASCADES];
    Vec3 grid_origin;
    float near, slope[2], pixels[2], focus, padding[3];
} View;

View view_make(const Camera *camera, int width, int height, int shadow_size);

// For a ball: a bit for each cascade that it can cast a shadow in, and above those one for being in sight.
unsigned view_passes(const View *view, Vec3 centre, float radius);
