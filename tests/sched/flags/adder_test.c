#include <gainsay/gainsay.h>

int add_twice(void);

GSY_TEST(adds, .scheduled = true) {
    int (*volatile add)(void) = add_twice;
    GSY_CHECK_EQ(t, add(), 2);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
