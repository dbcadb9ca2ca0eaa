/* Between vectors of nodes and records, which hold a node's x, y, z and a spare number. Each
 * 128-bit piece of a vector is transposed by itself, so the same code serves every width. */
#ifndef BS_SOLVER_SIMD_RECORDS_INC
#define BS_SOLVER_SIMD_RECORDS_INC

#include "solver/simd/lanes.inc"

/* The indices of records that follow one another. */
static const uint32_t consecutive[BS_BLOCK] = {0,  4,  8,  12, 16, 20, 24, 28,
                                               32, 36, 40, 44, 48, 52, 56, 60};

/* Piece k comes from the record at indices[4 k]. */
INLINE VecF32 pieces_f32(const float *records, const uint32_t *indices)
{
    Piece pieces[PIECES];
    UNROLLED
    for (size_t k = 0; k < PIECES; k++) {
        pieces[k] = *(const Piece *)(records + indices[4 * k]);
    }
    return JOIN(pieces);
}

/* Piece k comes from the record at indices[2 k]. */
INLINE VecF64 pieces(const double *records, const uint32_t *indices)
{
    Piece pieces[PIECES];
    UNROLLED
    for (size_t k = 0; k < PIECES; k++) {
        pieces[k] = *(const Piece *)(records + indices[2 * k]);
    }
    return (VecF64)JOIN(pieces);
}

/* A vector of nodes before it is transposed. In floats, row r has the records of every fourth node
 * from r on. In doubles, the first two rows have x and y of the even and the odd nodes, and the
 * others have their z. */
typedef struct {
    VecF32 rows[4];
} RecordsF32;

typedef struct {
    VecF64 rows[4];
} RecordsF64;

INLINE RecordsF32 fetch_f32(const float *records, const uint32_t *indices)
{
    return (RecordsF32){{pieces_f32(records, indices), pieces_f32(records, indices + 1),
                         pieces_f32(records, indices + 2), pieces_f32(records, indices + 3)}};
}

INLINE RecordsF64 fetch(const double *records, const uint32_t *indices)
{
    return (RecordsF64){{pieces(records, indices), pieces(records, indices + 1),
                         pieces(records + 2, indices), pieces(records + 2, indices + 1)}};
}

INLINE RecordsF32 less_f32(RecordsF32 a, RecordsF32 b)
{
    return (RecordsF32){{a.rows[0] - b.rows[0], a.rows[1] - b.rows[1], a.rows[2] - b.rows[2],
                         a.rows[3] - b.rows[3]}};
}

INLINE Vec3F32 from_records_f32(RecordsF32 a)
{
    const VecF64 xy[2] = {(VecF64)ZIP_LOW_F32(a.rows[0], a.rows[1]),
                          (VecF64)ZIP_LOW_F32(a.rows[2], a.rows[3])};
    const VecF64 z[2] = {(VecF64)ZIP_HIGH_F32(a.rows[0], a.rows[1]),
                         (VecF64)ZIP_HIGH_F32(a.rows[2], a.rows[3])};
    return (Vec3F32){(VecF32)ZIP_LOW_F64(xy[0], xy[1]), (VecF32)ZIP_HIGH_F64(xy[0], xy[1]),
                     (VecF32)ZIP_LOW_F64(z[0], z[1])};
}

INLINE Vec3F64 from_records(RecordsF64 a)
{
    return (Vec3F64){ZIP_LOW_F64(a.rows[0], a.rows[1]), ZIP_HIGH_F64(a.rows[0], a.rows[1]),
                     ZIP_LOW_F64(a.rows[2], a.rows[3])};
}

/* The spare number is finite, and is never read back. */
INLINE RecordsF32 to_records_f32(Vec3F32 a)
{
    const VecF64 xy[2] = {(VecF64)ZIP_LOW_F32(a.x, a.y), (VecF64)ZIP_HIGH_F32(a.x, a.y)};
    const VecF64 z[2] = {(VecF64)ZIP_LOW_F32(a.z, a.x), (VecF64)ZIP_HIGH_F32(a.z, a.x)};
    return (RecordsF32){{(VecF32)ZIP_LOW_F64(xy[0], z[0]), (VecF32)ZIP_HIGH_F64(xy[0], z[0]),
                         (VecF32)ZIP_LOW_F64(xy[1], z[1]), (VecF32)ZIP_HIGH_F64(xy[1], z[1])}};
}

INLINE RecordsF64 to_records(Vec3F64 a)
{
    return (RecordsF64){
        {ZIP_LOW_F64(a.x, a.y), ZIP_HIGH_F64(a.x, a.y), a.z, ZIP_HIGH_F64(a.z, a.x)}};
}

/* Each writes one lane's record, plus the one at `addend` if it `adds`. */
INLINE void put_record_f32(float *record, const RecordsF32 *from, size_t lane, const float *addend,
                           bool adds)
{
    Piece piece = PIECE(from->rows[lane % 4], lane / 4);
    if (adds) {
        piece += *(const Piece *)addend;
    }
    *(Piece *)record = piece;
}

INLINE void put_record(double *record, const RecordsF64 *from, size_t lane, const double *addend,
                       bool adds)
{
    UNROLLED
    for (size_t half = 0; half < 2; half++) {
        PieceF64 piece = (PieceF64)PIECE((VecF32)from->rows[2 * half + lane % 2], lane / 2);
        if (adds) {
            piece += ((const PieceF64 *)addend)[half];
        }
        ((PieceF64 *)record)[half] = piece;
    }
}

#endif
