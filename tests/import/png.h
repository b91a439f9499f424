// Makes PNG files.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    int bits;     // 8 or 16
    int channels; // grey, grey and alpha, colour, or colour and alpha
    const uint16_t *samples;
} Png;

void png_write(const char *name, Png image);
