/* Graphs: finished recordings, and their launches. */
#ifndef ACC_GRAPH_H
#define ACC_GRAPH_H

/* Its launches must be done. */
void graph_delete(void *graph);

#endif
