// The command line.
#pragma once

#include <stdbool.h>

// In metres along each axis, as in a scene's shapes.
#define MAX_COORDINATE 1e6

typedef enum { AS_MESH, AS_HULL, AS_HULLS, AS_HEIGHTFIELD } Form;

typedef struct {
    const char *source;
    const char *destination; // NULL for standard output
    bool msgpack, verbose;

    Form form; // a PNG file is a heightfield, and no other is
    double scale;
    bool z_up;
    double spacing[2];
    bool has_height_range;
    double height_range[2];

    const char *name; // NULL to take the file's
    const char *type;
    bool has_position;
    double position[3];
} Options;

// Ends the run after --help or --version, and on wrong usage.
Options options_read(int count, char **words);

// In any letter case. `extension` has its dot.
bool path_has_extension(const char *path, const char *extension);
