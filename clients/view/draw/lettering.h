// Labels as coloured rectangles.
#pragma once

#include "clients/view/picture.h"

typedef struct {
    float left, top, right, bottom; // pixels
    Color color;
} Plate;

typedef Array(Plate) Plates;

// Replaces `plates` with those of the picture's labels.
void lettering_lay_out(Plates *plates, const Picture *picture, int width, int height);
