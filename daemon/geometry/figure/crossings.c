// Where a figure goes through itself.
#include "daemon/geometry/figure/figure.h"
#include "daemon/geometry/nearest.h"

enum { WORK_PER_FACE = 256 };

typedef struct {
    const Figure *figure;
    uint32_t count;
} Tally;

static uint32_t count_cuts(const Figure *figure, uint32_t by, uint32_t of) {
    const FabricShell *shell = figure->fabric->shell;
    const uint32_t *ends = shell_face(shell, by), *face = shell_face(shell, of);
    const Vec3 corners[] = {figure_point(figure, face[0]), figure_point(figure, face[1]),
                            figure_point(figure, face[2])};
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t from = ends[i], to = ends[(i + 1) % 3];
        if (shell->claims[by] >> i & 1 && !face_has(face, from) && !face_has(face, to))
            count += segment_cuts_triangle(figure_point(figure, from), figure_point(figure, to), corners);
    }
    return count;
}

static bool tally_faces(void *context, uint32_t a, uint32_t b) {
    Tally *tally = context;
    tally->count += count_cuts(tally->figure, a, b) + count_cuts(tally->figure, b, a);
    return true;
}

static bool tally_segments(void *context, uint32_t a, uint32_t b) {
    Tally *tally = context;
    const Figure *figure = tally->figure;
    const Vec3 *rest = figure->fabric->positions;
    const Vec3 now[] = {figure_point(figure, a), figure_point(figure, a + 1), figure_point(figure, b),
                        figure_point(figure, b + 1)};
    tally->count +=
        vec_length(approach_edges(now).way) < figure->radius &&
        vec_length(approach_edges((Vec3[]){rest[a], rest[a + 1], rest[b], rest[b + 1]}).way) > 2 * figure->radius;
    return true;
}

uint32_t figure_count_crossings(const Figure *figure) {
    const Fabric *fabric = figure->fabric;
    Tally tally = {figure, 0};
    flex_pair_within(figure->nodes, &(FlexPairing){fabric->kind == FABRIC_ROPE ? tally_segments : tally_faces, &tally,
                                                   .work = (int64_t)WORK_PER_FACE * fabric->shell->tree.leaf_count});
    return tally.count;
}
