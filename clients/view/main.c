// atoll-view: shows a world. input/ changes it, scene/ follows it and makes a Picture of it, and draw/ draws that.
#include "clients/view/screenshot.h"
#include "clients/view/window.h"

int main(int argc, char **argv) {
    Options options = options_read(argc, argv);
    Viewer viewer;
    bool done = viewer_open(&viewer, &options) &&
                (options.screenshot ? screenshot_save(&viewer, &options) : window_run(&viewer, &options));
    viewer_close(&viewer);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
