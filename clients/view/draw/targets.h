// What is drawn into before the screen. Each texture stays bound to its unit.
#pragma once

#include "clients/view/draw/gl.h"

typedef struct {
    int size;
    GLuint framebuffer, maps, comparing_sampler;
} ShadowTarget;

ShadowTarget shadow_target_open(int size);
void shadow_target_close(const ShadowTarget *target);
// Clears a cascade's map, and draws into it from now on.
void shadow_target_begin(const ShadowTarget *target, int cascade);

typedef struct {
    int width, height;
    GLuint sampled, resolved, occlusion; // framebuffers: with several samples a pixel, with one, and for occlusion.frag
    GLuint renderbuffers[2], textures[3];
} Targets;

Targets targets_open(int width, int height);
// Copies the colours or the depths from `sampled`, which must be bound and stays so, to `resolved`.
void targets_resolve(const Targets *targets, GLbitfield which);
// A zeroed one is allowed.
void targets_close(const Targets *targets);
