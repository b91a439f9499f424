#include "clients/view/draw/renderer.h"

#include "clients/view/draw/batches.h"
#include "clients/view/draw/lettering.h"
#include "clients/view/draw/targets.h"
#include "daemon/base/memory.h"

#include <string.h>

// A vertex array, and the buffer that it reads.
typedef struct {
    GLuint layout, buffer;
} Stream;

struct Renderer {
    bool fine;
    GLuint programs[PROGRAM_COUNT];
    GLuint view_buffer, empty_layout;
    Stream lines, lettering;
    Plates plates;
    Batches batches;
    ShadowTarget shadows;
    Targets targets; // only if it is fine
};

bool renderer_is_software(void) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

static Stream bind_new_stream(void) {
    Stream stream;
    glGenVertexArrays(1, &stream.layout);
    glGenBuffers(1, &stream.buffer);
    glBindVertexArray(stream.layout);
    glBindBuffer(GL_ARRAY_BUFFER, stream.buffer);
    return stream;
}

Renderer *renderer_open(bool fine) {
    Renderer *renderer = memory_allocate(1, sizeof *renderer);
    renderer->fine = fine;
    renderer->shadows = shadow_target_open(fine ? 2048 : 1024);
    batches_open(&renderer->batches);
    glGenBuffers(1, &renderer->view_buffer);
    glGenVertexArrays(1, &renderer->empty_layout);
    renderer->lines = bind_new_stream();
    gl_attribute(0, 3, GL_FLOAT, sizeof(Line), offsetof(Line, from), 1);
    gl_attribute(1, 3, GL_FLOAT, sizeof(Line), offsetof(Line, to), 1);
    gl_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Line), offsetof(Line, color), 1);
    renderer->lettering = bind_new_stream();
    gl_attribute(0, 4, GL_FLOAT, sizeof(Plate), offsetof(Plate, left), 1);
    gl_attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(Plate), offsetof(Plate, color), 1);
    for (int name = 0; name < PROGRAM_COUNT; name++) {
        renderer->programs[name] = gl_build_program((ProgramName)name, fine);
        if (renderer->programs[name]) continue;
        renderer_close(renderer);
        return NULL;
    }
    return renderer;
}

void renderer_close(Renderer *renderer) {
    for (int name = 0; name < PROGRAM_COUNT; name++) glDeleteProgram(renderer->programs[name]);
    glDeleteBuffers(3, (GLuint[]){renderer->view_buffer, renderer->lines.buffer, renderer->lettering.buffer});
    glDeleteVertexArrays(3, (GLuint[]){renderer->empty_layout, renderer->lines.layout, renderer->lettering.layout});
    batches_close(&renderer->batches);
    shadow_target_close(&renderer->shadows);
    targets_close(&renderer->targets);
    array_free(&renderer->plates);
    free(renderer);
}

static void draw_solids(const Renderer *renderer, ProgramName name, int pass) {
    GLuint program = renderer->programs[name];
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "cascade"), pass < CASCADES ? pass : -1);
    batches_draw(&renderer->batches, pass);
}

static void draw_screen(const Renderer *renderer, ProgramName name) {
    glUseProgram(renderer->programs[name]);
    glBindVertexArray(renderer->empty_layout);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_shadows(const Renderer *renderer) {
    // What is nearer the sun than a map reaches must still cast its shadow.
    glEnable(GL_DEPTH_CLAMP);
    for (int cascade = 0; cascade < CASCADES; cascade++) {
        shadow_target_begin(&renderer->shadows, cascade);
        draw_solids(renderer, PROGRAM_SHADOW, cascade);
    }
    glDisable(GL_DEPTH_CLAMP);
}

// They show through what hides them, less strongly.
static void draw_lines(const Renderer *renderer, const Picture *picture) {
    GLuint program = renderer->programs[PROGRAM_LINE];
    glUseProgram(program);
    glBindVertexArray(renderer->lines.layout);
    gl_stream(renderer->lines.buffer, picture->lines.items, picture->lines.count * sizeof(Line));
    for (int hidden = 1; hidden >= 0; hidden--) {
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        glUniform1f(glGetUniformLocation(program, "opacity"), hidden ? 0.55F : 1);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)picture->lines.count);
    }
}

static void draw_world(const Renderer *renderer, const Picture *picture) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_solids(renderer, PROGRAM_OPAQUE, PASS_OPAQUE);
    draw_screen(renderer, PROGRAM_SKY);
    if (renderer->fine) targets_resolve(&renderer->targets, GL_DEPTH_BUFFER_BIT);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    draw_solids(renderer, PROGRAM_TRANSLUCENT, PASS_TRANSLUCENT);
    draw_lines(renderer, picture);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

static void finish_finely(const Renderer *renderer, GLuint framebuffer) {
    const Targets *targets = &renderer->targets;
    targets_resolve(targets, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, targets->occlusion);
    draw_screen(renderer, PROGRAM_OCCLUSION);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    draw_screen(renderer, PROGRAM_FINISH);
}

static void draw_labels(Renderer *renderer, const Picture *picture, int width, int height) {
    lettering_lay_out(&renderer->plates, picture, width, height);
    glUseProgram(renderer->programs[PROGRAM_PLATE]);
    glBindVertexArray(renderer->lettering.layout);
    gl_stream(renderer->lettering.buffer, renderer->plates.items, renderer->plates.count * sizeof(Plate));
    glEnable(GL_BLEND);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)renderer->plates.count);
    glDisable(GL_BLEND);
}

void renderer_draw(Renderer *renderer, const Picture *picture, unsigned framebuffer, int width, int height) {
    if (renderer->fine && (width != renderer->targets.width || height != renderer->targets.height)) {
        targets_close(&renderer->targets);
        renderer->targets = targets_open(width, height);
    }
    View view = view_make(&picture->camera, width, height, renderer->shadows.size);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->view_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof view, &view, GL_STREAM_DRAW);
    batches_fill(&renderer->batches, picture, &view);

    // What is blended over a pixel takes that much away from its alpha, and so from its ambient occlusion.
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    draw_shadows(renderer);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->fine ? renderer->targets.sampled : framebuffer);
    glViewport(0, 0, width, height);
    draw_world(renderer, picture);
    glDisable(GL_DEPTH_TEST);
    if (renderer->fine) finish_finely(renderer, framebuffer);
    draw_labels(renderer, picture, width, height);
}
