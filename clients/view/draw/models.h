// The models of boxes, cylinders and capsules, which instances give a size.
#pragma once

#include "clients/view/picture.h"

enum { DETAILS = 4 };

// The detail for a solid whose reach looks so many pixels long.
static inline int model_detail(float pixels) {
    return (pixels > 4) + (pixels > 12) + (pixels > 60);
}

Mesh model_build(Form form, int detail);
