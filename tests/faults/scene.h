/* What the tests of faults set up around the libraries: a folder, the environment and the test
 * plugin. */
#ifndef TESTS_FAULTS_SCENE_H
#define TESTS_FAULTS_SCENE_H

#include "../plugin/controls.h"
#include "../support.h"
#include "child.h"

/* Gives the test the test plugin and an empty cache, and afterwards undoes its changes to the
 * environment and removes its files. */
#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, enter_scene, leave_scene)
int enter_scene(void **state);
int leave_scene(void **state);

/* The test's own folder, which is the working directory. The cache is its subfolder "cache". */
const char *scene_folder(void);

int count_files(const char *pattern);

/* As choose_backend, for a process that must make no init because its children will. */
int choose_backend_in_child(const char *name);

/* Makes the test plugin pose as a GPU at the next init, so that c_smm compiles kernels for it. */
void pose_as(const char *architecture);

/* Needs an init of the test plugin. */
struct controls *plugin_controls(void);

#endif
