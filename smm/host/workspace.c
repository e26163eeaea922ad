#include "workspace.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_free = PTHREAD_COND_INITIALIZER;
static struct workspace reserve; /* so that a stack can run whatever memory is left */
static struct workspace *first_free = &reserve;

struct workspace *workspace_take(void) {
  pthread_mutex_lock(&lock);
  struct workspace *taken =
      first_free ? NULL : aligned_alloc(alignof(struct workspace), sizeof *taken);
  if (!taken) {
    while (!first_free) pthread_cond_wait(&has_free, &lock);
    taken = first_free;
    first_free = taken->next_free;
  }
  pthread_mutex_unlock(&lock);
  return taken;
}

void workspace_give_back(struct workspace *workspace) {
  pthread_mutex_lock(&lock);
  workspace->next_free = first_free;
  first_free = workspace;
  pthread_cond_signal(&has_free);
  pthread_mutex_unlock(&lock);
}

void workspaces_free(void) {
  pthread_mutex_lock(&lock);
  for (struct workspace **link = &first_free; *link;) {
    struct workspace *workspace = *link;
    if (workspace == &reserve) {
      link = &workspace->next_free;
    } else {
      *link = workspace->next_free;
      free(workspace);
    }
  }
  pthread_mutex_unlock(&lock);
}
