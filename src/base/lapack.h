/* The few LAPACK and BLAS routines in use, in Fortran's calling convention: column-major matrices,
 * and the length of each character argument after all the others. Linking this module keeps
 * OpenBLAS to one thread from the start of the process. */
#ifndef BS_BASE_LAPACK_H
#define BS_BASE_LAPACK_H

#include "base/error.h"

/* Call it before any of the others. OpenBLAS takes 128 MiB of address space at its first use, and
 * if it cannot have them it tries for ever. */
bool bs_lapack_prepare(Error *error);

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

/* The same by divide and conquer, which is faster on a large matrix. */
void dsyevd_(const char *job, const char *triangle, const int *order, double *matrix,
             const int *stride, double *values, double *work, const int *work_size, int *indices,
             const int *index_size, int *info, size_t job_length, size_t triangle_length);

/* y = alpha * matrix * x + beta * y, or with the matrix transposed. */
void dgemv_(const char *transpose, const int *rows, const int *columns, const double *alpha,
            const double *matrix, const int *stride, const double *x, const int *x_step,
            const double *beta, double *y, const int *y_step, size_t transpose_length);

/* y += alpha * x */
void daxpy_(const int *count, const double *alpha, const double *x, const int *x_step, double *y,
            const int *y_step);

double ddot_(const int *count, const double *x, const int *x_step, const double *y,
             const int *y_step);

#endif
