#include "clients/view/draw/gl.h"

#include <stdio.h>

// Makes a file in shaders/ a string.
#define EMBED(name, file)                                                                                              \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"clients/view/draw/shaders/" file "\"\n.byte 0\n.popsection");  \
    extern const char name[] __attribute__((visibility("hidden"))) // NOLINT(bugprone-macro-parentheses): a declarator

EMBED(COMMON, "common.glsl");
EMBED(SOLID_VERTEX, "solid.vert");
EMBED(SCREEN_VERTEX, "screen.vert");
EMBED(LINE_VERTEX, "line.vert");
EMBED(PLATE_VERTEX, "plate.vert");
EMBED(SHADOW_FRAGMENT, "shadow.frag");
EMBED(SOLID_FRAGMENT, "solid.frag");
EMBED(SKY_FRAGMENT, "sky.frag");
EMBED(OCCLUSION_FRAGMENT, "occlusion.frag");
EMBED(FINISH_FRAGMENT, "finish.frag");
EMBED(PLAIN_FRAGMENT, "plain.frag");

static const char *const SOURCES[PROGRAM_COUNT][2] = {
    [PROGRAM_SHADOW] = {SOLID_VERTEX, SHADOW_FRAGMENT},
    [PROGRAM_OPAQUE] = {SOLID_VERTEX, SOLID_FRAGMENT},
    [PROGRAM_TRANSLUCENT] = {SOLID_VERTEX, SOLID_FRAGMENT},
    [PROGRAM_SKY] = {SCREEN_VERTEX, SKY_FRAGMENT},
    [PROGRAM_OCCLUSION] = {SCREEN_VERTEX, OCCLUSION_FRAGMENT},
    [PROGRAM_FINISH] = {SCREEN_VERTEX, FINISH_FRAGMENT},
    [PROGRAM_LINE] = {LINE_VERTEX, PLAIN_FRAGMENT},
    [PROGRAM_PLATE] = {PLATE_VERTEX, PLAIN_FRAGMENT},
};

static const char *const SAMPLERS[UNIT_COUNT] = {"shadows", "shadow_depths", "colors", "depths", "occlusion"};

static void attach(GLuint program, GLenum stage, const char *head, const char *source) {
    const char *pieces[] = {head, COMMON, "#line 1\n", source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sizeof pieces / sizeof *pieces, pieces, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[2048];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fprintf(stderr, "atoll-view: a shader does not compile: %s\n", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gl_build_program(ProgramName name, bool fine) {
    char head[96];
    snprintf(head, sizeof head, "#version 330 core\nconst bool FINE = bool(%d), TRANSLUCENT = bool(%d);\n", fine,
             name == PROGRAM_TRANSLUCENT);
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, head, SOURCES[name][0]);
    attach(program, GL_FRAGMENT_SHADER, head, SOURCES[name][1]);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "atoll-view: the shaders do not link: %s\n", log);
        return 0;
    }
    glUseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++) glUniform1i(glGetUniformLocation(program, SAMPLERS[unit]), unit);
    return program;
}

void gl_attribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset, GLuint divisor) {
    const void *start = (const void *)offset; // NOLINT(performance-no-int-to-ptr): as OpenGL wants it
    glEnableVertexAttribArray(location);
    if (type == GL_UNSIGNED_INT)
        glVertexAttribIPointer(location, count, type, (GLsizei)stride, start);
    else
        glVertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE, (GLsizei)stride, start);
    glVertexAttribDivisor(location, divisor);
}

void gl_stream(GLuint buffer, const void *items, size_t bytes) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, items, GL_STREAM_DRAW);
}
