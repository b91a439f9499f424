// Growing arrays: `Array(Body) bodies = {0};`. Growth moves the items, so hold indices across it, never pointers.
// The items are never for free(). The macros take a pointer to the array, and evaluate it more than once.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// The index of nothing.
#define NONE UINT32_MAX

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): Type is a type, and items may be pointers
#define Array(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

#define array_reserve(array, wanted)                                                                                   \
    ((wanted) > (array)->capacity ? (void)((array)->items = array_grow((array)->items, &(array)->capacity, (wanted),   \
                                                                       sizeof(__typeof__(*(array)->items))))           \
                                  : (void)0)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

// New items are not zeroed.
#define array_resize(array, wanted) (array_reserve(array, wanted), (void)((array)->count = (wanted)))

// The item must not be read from the same array, or mention its count.
#define array_push(array, ...)                                                                                         \
    (array_reserve(array, (array)->count + 1), (void)((array)->items[(array)->count++] = (__VA_ARGS__)))

// Just past the last item. Adding even 0 to a null pointer is undefined.
#define array_end(array) ((array)->count > 0 ? (array)->items + (array)->count : (array)->items)

#define array_pop(array) ((array)->items[--(array)->count])

// Fills the gap with the last item.
#define array_remove(array, index) ((array)->count--, (void)((array)->items[index] = (array)->items[(array)->count]))

// NOLINTBEGIN(bugprone-sizeof-expression): as above
#define array_free(array)                                                                                              \
    (array_release((array)->items, (array)->capacity * sizeof(__typeof__(*(array)->items))), (array)->items = NULL,    \
     (void)((array)->count = (array)->capacity = 0))

// Ends an array, and returns its items in a block of their own size, for free().
#define array_finish(array)                                                                                            \
    array_shrink_out((array)->items, (array)->count, (array)->capacity, sizeof(__typeof__(*(array)->items)))
// NOLINTEND(bugprone-sizeof-expression)

typedef Array(uint32_t) IndexArray;

// Items are aligned to a cache line.
void *array_grow(void *items, uint32_t *capacity, uint32_t wanted, size_t item_size);
void array_release(void *items, size_t bytes);
void *array_shrink_out(void *items, uint32_t count, uint32_t capacity, size_t item_size);
