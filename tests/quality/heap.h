/* The code under test in the binheap challenge: a skew heap that is listed in the wrong way. */
#ifndef QUALITY_HEAP_H
#define QUALITY_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct heap {
    int64_t key;
    struct heap *left, *right;
} heap;

static inline heap *merge_heaps(heap *a, heap *b) {
    if (!a || !b) return a ? a : b;
    heap *winner = a->key <= b->key ? a : b, *old_left = winner->left;
    winner->left = merge_heaps(winner->right, winner == a ? b : a);
    winner->right = old_left;
    return winner;
}

static inline bool ascends(const heap *node, int64_t *last) {
    if (!node) return true;
    if (node->key < *last) return false;
    *last = node->key;
    return ascends(node->right, last) && ascends(node->left, last);
}

static inline bool lists_in_order(heap *root) {
    int64_t last = root ? root->key : 0;
    return !root || ascends(merge_heaps(root->left, root->right), &last);
}

#endif
