#include "clients/view/viewer.h"

#include "clients/view/hud.h"
#include "clients/view/scene/framing.h"
#include "ipc/text.h"

#include <stdio.h>

#define NOTICE_SECONDS 4

bool viewer_open(Viewer *viewer, const Options *options) {
    bool interactive = !options->screenshot;
    *viewer = (Viewer){
        .overlays.shown = options->overlays,
        .debris.on = interactive && !options->no_debris,
        .camera = options->camera,
        .coloring = options->coloring,
        .shows_figures = interactive || options->figures,
        .interactive = interactive,
    };
    Scene *scene = &viewer->scene;
    if (!scene_open(scene, options->socket, options->world, options->role)) {
        fprintf(stderr, "atoll-view: %s\n", scene->absence);
        return false;
    }
    if (!options->steer) return true;
    const char *fault =
        steering_take(&viewer->steering, scene, &viewer->camera, link_quote(&scene->link, options->steer));
    if (fault) fprintf(stderr, "atoll-view: %s is named \"%s\"\n", fault, TEXT_ESCAPED(options->steer));
    return !fault;
}

void viewer_close(Viewer *viewer) {
    hand_release(&viewer->hand, &viewer->scene);
    steering_let_go(&viewer->steering, &viewer->scene);
    debris_free(&viewer->debris);
    overlays_free(&viewer->overlays);
    scene_close(&viewer->scene);
}

// Until the user takes over, it frames the world at first, and again when a load has more than doubled it.
static void frame_if_due(Viewer *viewer, float aspect) {
    Mirror *world = scene_world(&viewer->scene);
    if (!world) viewer->framed_bodies = 0;
    if (!world || viewer->camera.placed || !world->described || world->cursor[0]) return;
    if (world->bodies.count > 2 * viewer->framed_bodies && framing_fit(&viewer->camera, &viewer->scene, aspect))
        viewer->framed_bodies = world->bodies.count;
}

void viewer_update(Viewer *viewer, double now, double patience, float aspect) {
    float seconds = (float)(now - viewer->now);
    viewer->now = now;
    scene_update(&viewer->scene, now, patience);
    viewer_tell(viewer, "", steering_follow(&viewer->steering, &viewer->scene, &viewer->camera, now, seconds));
    frame_if_due(viewer, aspect);
    debris_update(&viewer->debris, &viewer->scene);
    overlays_fetch_lines(&viewer->overlays, &viewer->scene, &viewer->camera, now);
    if (viewer->coloring == BY_ISLAND) overlays_fetch_islands(&viewer->overlays, &viewer->scene, now);
}

void viewer_paint(const Viewer *viewer, Picture *picture) {
    picture_begin(picture, viewer->camera);
    paint_bodies(picture, &viewer->scene, viewer->coloring, viewer->hand.held, viewer->steering.chase.hidden);
    overlays_paint(&viewer->overlays, picture);
    hud_paint(viewer, picture);
}

void viewer_tell(Viewer *viewer, const char *prefix, const char *text) {
    if (!text) return;
    snprintf(viewer->notice, sizeof viewer->notice, "%.32s%.200s", prefix, text);
    viewer->notice_end = viewer->now + NOTICE_SECONDS;
}
