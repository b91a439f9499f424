// The command line.
#pragma once

#include "clients/import/names.h"
#include "daemon/base/vec.h"

// In metres along each axis, as in a scene's shapes.
#define MAX_COORDINATE 1e6

// m: just over the least size of a scene's shape, which rounding to a float would take it under.
#define LEAST_SIZE 1.000001e-4

typedef enum { FILE_MODEL, FILE_IMAGE, FILE_ROBOT, FILE_RAGDOLL } FileKind;

typedef enum { AS_MESH, AS_HULL, AS_HULLS, AS_HEIGHTFIELD } Form;

typedef struct {
    const char *source;
    FileKind kind;
    const char *destination; // NULL for standard output
    bool msgpack, verbose;

    Form form; // a PNG file is a heightfield, and no other is
    double scale;
    bool z_up;
    double spacing[2];
    bool has_height_range;
    double height_range[2];
    bool merge_fixed; // a robot's links on fixed joints become one body, even if they have mass

    const char *name; // NULL to take the file's
    const char *type; // NULL if a robot's root decides
    bool has_position, has_rotation;
    double position[3];
    Quat rotation;
} Options;

// Ends the run after --help or --version, and on wrong usage.
Options options_read(int count, char **words);

// The file's name without its folder and extension, unless another was given.
Name options_name(const Options *options);

// In any letter case. `extension` has its dot.
bool path_has_extension(const char *path, const char *extension);
