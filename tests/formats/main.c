#include <gainsay/gainsay.h>

int main(int argc, char **argv) { return gsy_main(argc, argv); }
