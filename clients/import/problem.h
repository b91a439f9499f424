// Why an import failed, in words for the user.
#pragma once

#include <stdbool.h>

typedef struct {
    char text[768];
} Problem;

// Returns false, so that a caller can give up in one line.
__attribute__((format(printf, 2, 3))) bool problem_set(Problem *problem, const char *format, ...);
