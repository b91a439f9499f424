// Small conveniences on OpenGL.
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    PROGRAM_SHADOW,
    PROGRAM_OPAQUE,
    PROGRAM_TRANSLUCENT,
    PROGRAM_SKY,
    PROGRAM_OCCLUSION,
    PROGRAM_FINISH,
    PROGRAM_LINE,
    PROGRAM_PLATE,
    PROGRAM_COUNT
} ProgramName;

// Each sampler of the shaders has a texture unit of its own.
enum { UNIT_SHADOWS, UNIT_SHADOW_DEPTHS, UNIT_COLORS, UNIT_DEPTHS, UNIT_OCCLUSION, UNIT_COUNT };

// Returns 0 after printing the compiler's complaint.
GLuint gl_build_program(ProgramName name, bool fine);

// An attribute of floats, or a Color, in the bound buffer. With a `divisor` of 1 it is an instance's.
void gl_attribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset, GLuint divisor);

// Binds the buffer, and replaces what it holds.
void gl_stream(GLuint buffer, const void *items, size_t bytes);
