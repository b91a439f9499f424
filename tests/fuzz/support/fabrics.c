// A tick of a large and stiff soft body takes minutes under the sanitizers, which would pass for a hang. So the
// fuzzers' daemon has smaller limits. They still let forms be built in the background.
#include "daemon/geometry/fabric/fabric.h"

enum { MOST_PARTICLES = 4096, MOST_CELLS = 3000 };

// The linker's names for these, with --wrap.
bool predict_any_form(const FabricForm *form, FabricSize *size, ShapeError *error) __asm__("__real_fabric_predict");
bool predict_small_form(const FabricForm *form, FabricSize *size, ShapeError *error) __asm__("__wrap_fabric_predict");

bool predict_small_form(const FabricForm *form, FabricSize *size, ShapeError *error) {
    if (!predict_any_form(form, size, error)) return false;
    if (size->particles <= MOST_PARTICLES && size->cells <= MOST_CELLS) return true;
    *error = (ShapeError){true, "cell_size", "it is too large to fuzz"};
    return false;
}
