#include "clients/view/draw/lettering.h"

#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>

// In the font's own pixels.
enum { ROW_HEIGHT = 13, MARGIN = 5, KEY_WIDTH = 78, MOST_STROKES = 4096 };

// As stb_easy_font writes them.
typedef struct {
    struct {
        float x, y, z;
        Color color;
    } corners[4];
} Stroke;

// The font has only printable ASCII, and reads past its table for anything else.
static float add_text(Plates *plates, const char *text, float x, float y, Color color) {
    char plain[sizeof((Label){0}).text];
    size_t length = 0;
    for (; *text && length < sizeof plain - 1; text++) {
        bool continues_character = (*text & 0xc0) == 0x80;
        if (!continues_character) plain[length++] = (char)(*text < ' ' || *text > '~' ? '?' : *text);
    }
    plain[length] = '\0';
    Stroke strokes[MOST_STROKES];
    int count = stb_easy_font_print(x, y, plain, NULL, strokes, sizeof strokes);
    for (const Stroke *stroke = strokes; stroke < strokes + count; stroke++)
        array_push(plates, (Plate){stroke->corners[0].x, stroke->corners[0].y, stroke->corners[2].x,
                                   stroke->corners[2].y, color});
    return x + (float)stb_easy_font_width(plain);
}

void lettering_lay_out(Plates *plates, const Picture *picture, int width, int height) {
    float scale = fmaxf(1, floorf(fminf((float)width / 620, (float)height / 350))), widest = 0;
    uint32_t count = picture->labels.count;
    array_resize(plates, count);
    for (uint32_t i = 0; i < count; i++) {
        const Label *label = &picture->labels.items[i];
        float top =
            (float)(label->row * ROW_HEIGHT) + (label->row < 0 ? floorf((float)height / scale) - MARGIN : MARGIN);
        float left = label->key[0] ? 2 * MARGIN + KEY_WIDTH : 2 * MARGIN;
        add_text(plates, label->key, 2 * MARGIN, top + 3, color_hex(0xffd27a, 255));
        float right = add_text(plates, label->text, left, top + 3, label->color) + MARGIN;
        plates->items[i] = (Plate){MARGIN, top, right, top + ROW_HEIGHT, color_hex(0x16202c, 205)};
        if (label->key[0]) widest = fmaxf(widest, right);
    }
    // The rows of a table are equally wide.
    for (uint32_t i = 0; i < count; i++)
        if (picture->labels.items[i].key[0]) plates->items[i].right = widest;
    for (Plate *plate = plates->items; plate < plates->items + plates->count; plate++)
        *plate =
            (Plate){scale * plate->left, scale * plate->top, scale * plate->right, scale * plate->bottom, plate->color};
}
