/* conformance BACKEND [GROUP[:PATTERN]... | -GROUP]: what every backend must do alike. */
#include "suite.h"
#include "tests/groups.h"

static const struct group groups[] = {
    {"lifecycle", test_lifecycle}, {"devices", test_devices},
    {"streams", test_streams},     {"memory", test_memory},
    {"pool", test_pool},           {"kernels", test_kernels},
    {"native", test_native},       {"stacks", test_stacks},
    {"families", test_families},   {"stack_input", test_stack_input},
    {"modes", test_modes},         {"blocks", test_blocks},
    {"dbcsr", test_dbcsr},         {"threads", test_threads},
    {"large", test_large},         {"primitives", test_primitives},
};

int main(int argc, char **argv) { return run_suite(argc, argv, groups, COUNT_OF(groups)); }
