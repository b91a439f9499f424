// Draws a picture with OpenGL 3.3, in whatever context is current.
#pragma once

#include "clients/view/picture.h"

typedef struct Renderer Renderer;

// Whether the context draws on the processor, and so slowly.
bool renderer_is_software(void);

// `fine` adds antialiasing, soft shadows and ambient occlusion. Returns NULL after saying why.
Renderer *renderer_open(bool fine);
void renderer_close(Renderer *renderer);

// The framebuffer needs a depth buffer.
void renderer_draw(Renderer *renderer, const Picture *picture, unsigned framebuffer, int width, int height);
