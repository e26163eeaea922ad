/* The associated Legendre functions of a triangular truncation, at Gaussian latitudes. */
#ifndef POLYNOMIALS_H
#define POLYNOMIALS_H

/* Fills a matrix with a row for each of the truncation + 1 latitudes. It has a column for each wave
 * number m from 0 to `truncation`, and within that for each degree from m on. The values hold the
 * root of their latitude's weight, so the columns of one m are orthonormal. */
void polynomials_fill(int truncation, double *matrix);

#endif
