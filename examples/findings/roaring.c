/* CRoaring 0.2.66:   cc roaring.c -lroaring && ./a.out */
#include "confirm.h"

#include <roaring/roaring.h>

#include <signal.h>

static bool aborts_past_the_last_chunk(void) {
    roaring_bitmap_t *bitmap = roaring_bitmap_create();
    roaring_bitmap_add_range(bitmap, 0, 131072);
    return roaring_bitmap_contains_range(bitmap, 65536, 131073);
}

static bool overlooks_a_missing_chunk(void) {
    roaring_bitmap_t *bitmap = roaring_bitmap_create();
    roaring_bitmap_add_range(bitmap, 0, 131073);
    roaring_bitmap_remove_range(bitmap, 65536, 131072);
    REQUIRE(!roaring_bitmap_contains(bitmap, 65536));
    return roaring_bitmap_contains_range(bitmap, 0, 65537);
}

static bool is_read_back_as_other_values(void) {
    roaring_bitmap_t *bitmap = roaring_bitmap_create();
    roaring_bitmap_add(bitmap, 0);
    roaring_bitmap_add_range(bitmap, 0, 4097);
    roaring_bitmap_remove_range(bitmap, 4094, 4095);
    static char bytes[1 << 16];
    REQUIRE(roaring_bitmap_portable_size_in_bytes(bitmap) <= sizeof bytes);
    size_t size = roaring_bitmap_portable_serialize(bitmap, bytes);
    roaring_bitmap_t *copy = roaring_bitmap_portable_deserialize_safe(bytes, size);
    REQUIRE(copy && roaring_bitmap_maximum(bitmap) == 4096);
    return roaring_bitmap_maximum(copy) != 4096;
}

int main(void) {
    bool all = confirm("contains_range aborts", aborts_past_the_last_chunk, SIGABRT);
    all &= confirm("contains_range overlooks a gap", overlooks_a_missing_chunk, 0);
    all &= confirm("a round trip changes the values", is_read_back_as_other_values, 0);
    return !all;
}
