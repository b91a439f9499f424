#include "clients/view/draw/targets.h"

#include "clients/view/draw/view.h"

enum { SAMPLES = 4 };

static GLuint bind_new_texture(GLenum kind, int unit) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

ShadowTarget shadow_target_open(int size) {
    ShadowTarget target = {.size = size,
                           .framebuffer = bind_new_framebuffer(),
                           .maps = bind_new_texture(GL_TEXTURE_2D_ARRAY, UNIT_SHADOW_DEPTHS)};
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, size, size, CASCADES, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 NULL);
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOWS);
    glBindTexture(GL_TEXTURE_2D_ARRAY, target.maps);
    glGenSamplers(1, &target.comparing_sampler);
    glSamplerParameteri(target.comparing_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(target.comparing_sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindSampler(UNIT_SHADOWS, target.comparing_sampler);
    return target;
}

void shadow_target_close(const ShadowTarget *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->maps);
    glDeleteSamplers(1, &target->comparing_sampler);
}

void shadow_target_begin(const ShadowTarget *target, int cascade) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, target->maps, 0, cascade);
    glViewport(0, 0, target->size, target->size);
    glClear(GL_DEPTH_BUFFER_BIT);
}

static GLuint attach_samples(const Targets *targets, GLenum attachment, GLenum format) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, format, targets->width, targets->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static GLuint attach_texture(const Targets *targets, GLenum attachment, GLint format, int unit) {
    GLuint texture = bind_new_texture(GL_TEXTURE_2D, unit);
    GLenum channels = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, format, targets->width, targets->height, 0, channels, GL_FLOAT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

Targets targets_open(int width, int height) {
    Targets targets = {.width = width, .height = height, .sampled = bind_new_framebuffer()};
    targets.renderbuffers[0] = attach_samples(&targets, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    targets.renderbuffers[1] = attach_samples(&targets, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    targets.resolved = bind_new_framebuffer();
    targets.textures[0] = attach_texture(&targets, GL_COLOR_ATTACHMENT0, GL_RGBA8, UNIT_COLORS);
    targets.textures[1] = attach_texture(&targets, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, UNIT_DEPTHS);
    targets.occlusion = bind_new_framebuffer();
    targets.textures[2] = attach_texture(&targets, GL_COLOR_ATTACHMENT0, GL_RG32F, UNIT_OCCLUSION);
    return targets;
}

void targets_resolve(const Targets *targets, GLbitfield which) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, targets->resolved);
    glBlitFramebuffer(0, 0, targets->width, targets->height, 0, 0, targets->width, targets->height, which, GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, targets->sampled);
}

void targets_close(const Targets *targets) {
    glDeleteFramebuffers(3, (GLuint[]){targets->sampled, targets->resolved, targets->occlusion});
    glDeleteRenderbuffers(2, targets->renderbuffers);
    glDeleteTextures(3, targets->textures);
}
