#include "clients/view/screenshot.h"

#include "clients/import/output.h"
#include "clients/view/draw/renderer.h"
#include "daemon/base/memory.h"
#include "ipc/text.h"

#include <epoxy/egl.h>
#include <errno.h>
#include <stb/stb_image_write.h>

// Seconds for learning of the world, which may be changing as fast as it is read.
#define PATIENCE 60

enum { MOST_DEVICES = 8, CHANNELS = 3 };

static bool make_current(EGLenum platform, void *native) {
    const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, native, NULL);
    if (!display || !eglInitialize(display, NULL, NULL)) return false;
    EGLContext context = eglBindAPI(EGL_OPENGL_API) ? eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, wanted) : NULL;
    if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return true;
    eglTerminate(display);
    return false;
}

// Mesa has a platform for this, with or without a graphics card. NVIDIA's driver lists devices instead.
static bool open_context(void) {
    if (!epoxy_has_egl()) return false;
    if (epoxy_has_egl_extension(NULL, "EGL_MESA_platform_surfaceless") &&
        make_current(EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return true;
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (epoxy_has_egl_extension(NULL, "EGL_EXT_platform_device")) eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (make_current(EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
    return false;
}

static void close_context(void) {
    EGLDisplay display = eglGetCurrentDisplay();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

static void attach(GLenum attachment, GLenum format, const Options *options) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, options->width, options->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

// The bottom row comes first.
static bool draw(const Picture *picture, const Options *options, uint8_t *pixels) {
    Renderer *renderer = renderer_open(options->quality != QUALITY_FAST);
    if (!renderer) return false;
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, options);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, options);
    renderer_draw(renderer, picture, framebuffer, options->width, options->height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, options->width, options->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    GLenum error = glGetError();
    if (error) fprintf(stderr, "atoll-view: OpenGL failed with error 0x%x; a smaller --size may help\n", error);
    renderer_close(renderer);
    return !error;
}

static void write_piece(void *stream, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, stream);
}

static bool write_png(const Options *options, const uint8_t *pixels) {
    Output output;
    if (output_open(&output, options->screenshot)) {
        stbi_flip_vertically_on_write(true);
        bool whole =
            stbi_write_png_to_func(write_piece, output.stream, options->width, options->height, CHANNELS, pixels, 0) &&
            !ferror(output.stream);
        if (output_close(&output, whole) && whole) return true;
    }
    fprintf(stderr, "atoll-view: %s: %s\n", TEXT_ESCAPED(options->screenshot), strerror(errno));
    return false;
}

bool screenshot_save(Viewer *viewer, const Options *options) {
    viewer_update(viewer, 0, PATIENCE, (float)options->width / (float)options->height);
    const Mirror *world = scene_world(&viewer->scene);
    if (!world || !world->described) {
        fprintf(stderr, "atoll-view: %s\n", world ? "the world could not be listed in time" : viewer->scene.absence);
        return false;
    }
    if (!open_context()) {
        fputs(
            "atoll-view: EGL gives no OpenGL 3.3. On Debian or Ubuntu, install libegl1, libgl1 and libgl1-mesa-dri.\n",
            stderr);
        return false;
    }
    Picture picture = {0};
    viewer_paint(viewer, &picture);
    uint8_t *pixels = memory_allocate((size_t)options->width * (size_t)options->height, CHANNELS);
    bool saved = draw(&picture, options, pixels) && write_png(options, pixels);
    free(pixels);
    picture_free(&picture);
    close_context();
    return saved;
}
