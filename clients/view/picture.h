// All that is to be drawn, with no word of physics or of OpenGL: the scene fills it in, and the renderer reads it.
// Every place is relative to the eye, so floats are exact enough anywhere in the world.
#pragma once

#include "clients/view/camera.h"
#include "daemon/base/array.h"

// sRGB
typedef struct {
    uint8_t r, g, b, a;
} Color;

static inline Color color_hex(uint32_t rgb, uint8_t alpha) {
    return (Color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, alpha};
}

typedef struct {
    Vec3 anchor;
    Vec3 normal; // zero for that of its triangle
    Color tint;  // takes the place of the solid's colour, as far as its alpha says
} Vertex;

typedef struct {
    uint64_t serial;  // the renderer keeps a copy under this, so new triangles need a new one
    uint64_t edition; // counts the times that its vertices have moved
    Array(Vertex) vertices;
    IndexArray indices;
} Mesh;

void mesh_free(Mesh *mesh);
// Joins the last `rows` by `columns` vertices. Seen from outside, rows go down and columns go right.
void mesh_weave(Mesh *mesh, uint32_t rows, uint32_t columns);

typedef enum { FORM_BOX, FORM_CYLINDER, FORM_CAPSULE, FORM_MESH } Form;

// What is drawn on a surface.
enum { MARK_NONE, MARK_GRID, MARK_QUARTERS, MARK_MATT, MARK_RIPPLES };

// A vertex lies at `anchor * size + normal * rounding`. So one model serves every box with its bevels, one every
// cylinder, and one every capsule and sphere.
typedef struct {
    Pose pose;
    Vec3 size;
    float rounding;
    Color color; // translucent if its alpha is under 255
    uint32_t mark;
} Instance;

typedef struct {
    Instance instance;
    Form form;
    float reach;      // from its origin
    const Mesh *mesh; // of FORM_MESH
    uint64_t edition; // of that, since the mesh itself may have moved on
} Solid;

typedef struct {
    Vec3 from, to;
    Color color;
} Line;

// A line of ASCII on a dark plate. Rows count from the top or, if negative, from the bottom.
typedef struct {
    int row;
    Color color;
    char key[16]; // a heading in a column of its own, or ""
    char text[240];
} Label;

typedef struct {
    Camera camera;
    Array(Solid) solids;
    Array(Line) lines;
    Array(Label) labels;
} Picture;

// Empties it.
void picture_begin(Picture *picture, Camera camera);
// Whether they would look the same.
bool picture_equals(const Picture *a, const Picture *b);
void picture_free(Picture *picture);
