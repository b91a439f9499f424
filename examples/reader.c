// Follows a world through shared memory, and prints its fastest body. Usage: reader [WORLD [FRAMES]]
#include "clients/c/atoll.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    AtollError error = {0};
    AtollClient *client = atoll_connect(NULL, &error);
    AtollReader *reader = client ? atoll_attach(client, argc > 1 ? argv[1] : NULL, &error) : NULL;
    const AtollFrame *frame;

    for (long left = argc > 2 ? strtol(argv[2], NULL, 10) : -1; reader && left != 0; left--) {
        if (atoll_wait(reader, ATOLL_FOREVER, &error) != ATOLL_OK) break;
        if (atoll_frame(reader, &frame, &error) != ATOLL_OK) break;
        float fastest = 0;
        for (uint32_t row = 0; row < frame->count; row++) {
            const float *v = frame->velocity[row];
            fastest = fmaxf(fastest, sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]));
        }
        printf("tick %llu: %u bodies, the fastest at %.2f m/s\n", (unsigned long long)frame->tick, frame->count,
               fastest);
        fflush(stdout);
    }

    if (error.status != ATOLL_OK) fprintf(stderr, "reader: %s\n", error.message);
    atoll_detach(reader);
    atoll_disconnect(client);
    return error.status != ATOLL_OK;
}
