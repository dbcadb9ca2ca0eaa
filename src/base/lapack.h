/* The few LAPACK and BLAS routines in use, in Fortran's calling convention: column-major matrices,
 * and the length of each character argument after all the others. */
#ifndef BS_BASE_LAPACK_H
#define BS_BASE_LAPACK_H

#include <stddef.h>

/* Solves a symmetric positive definite system. */
void dposv_(const char *triangle, const int *order, const int *columns, double *matrix,
            const int *matrix_stride, double *right, const int *right_stride, int *info,
            size_t triangle_length);

/* Eigenvalues of a symmetric tridiagonal matrix, ascending, in place of its diagonal. */
void dsterf_(const int *order, double *diagonal, double *off_diagonal, int *info);

/* Eigenvalues, ascending, and eigenvectors, in place, of a symmetric matrix. */
void dsyev_(const char *job, const char *triangle, const int *order, double *matrix,
            const int *stride, double *values, double *work, const int *work_size, int *info,
            size_t job_length, size_t triangle_length);

#endif
