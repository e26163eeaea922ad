/* Between them, these call the libraries' functions. */
#ifndef TESTS_GUEST_TOUR_PARTS_H
#define TESTS_GUEST_TOUR_PARTS_H

void visit_core(void);
void visit_stacks(void);
void visit_matrices(void);

#endif
