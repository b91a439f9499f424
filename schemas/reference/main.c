// Prints docs/methods.md.
#include "schemas/explain.h"

int main(void) {
    schema_print_reference(stdout);
    return fflush(stdout) != 0;
}
