// The sample of soft bodies: every kind, in wind, on each other, on themselves, and on rigid bodies or attached to
// them.
#pragma once

#include "tests/worlds/samples.h"

void build_drapes(Trial *trial);
void stir_drapes(Trial *trial, uint32_t phase);
