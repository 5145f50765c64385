// Every pair of choices of each routine. To agree is to give the host's result exactly, eagerly and
// as a captured graph, and to change no other byte.
#include "tests/sparse/sweep.hpp"

namespace cuconform::sparse {
namespace {

// The routine, or its CSR form, under the promise that is particular to it.
#define ROUTINE_AGREES(name, what, where, ...)                                             \
  CONFORMANCE_TEST(SparseOps, name, .promise = (what), .source = (where), .sweep = true) { \
    expect_agreement(spaces_named({__VA_ARGS__}));                                         \
  }

ROUTINE_AGREES(SpvvAgrees, "The dot product agrees in each type, with x conjugated too",
               "cusparseSpVV", "spvv")
ROUTINE_AGREES(AxpbyAgrees, "All of y is scaled by beta, and alpha x is added at x's indices",
               "cusparseAxpby", "axpby")
ROUTINE_AGREES(GatherScatterAgree,
               "Both move the indexed elements, sorted or not, and touch no others",
               "cusparseGather, cusparseScatter", "gather", "scatter")
ROUTINE_AGREES(SpmvAgrees, "alpha op(A) x + beta y agrees for a CSR matrix", "cusparseSpMV",
               "spmv_csr")
ROUTINE_AGREES(SpmmAgrees,
               "alpha op(A) op(B) + beta C agrees for a CSR matrix, in both layouts and in batches",
               "cusparseSpMM", "spmm_csr")
ROUTINE_AGREES(SddmmAgrees, "The dense product, kept at the pattern of a CSR matrix, agrees",
               "cusparseSDDMM", "sddmm_csr")
ROUTINE_AGREES(SolvesAgree,
               "Both CSR solves agree for each fill and diagonal, in place too, and ignore the "
               "other triangle",
               "cusparseSpSV, cusparseSpSM", "spsv_csr", "spsm_csr")
ROUTINE_AGREES(SpgemmAgrees, "The sparse product agrees, and its column indices are sorted",
               "cusparseSpGEMM", "spgemm_csr")
ROUTINE_AGREES(ConversionsRoundTrip,
               "A dense matrix becomes its CSR form, with the right count of entries, and that "
               "form becomes the dense matrix",
               "cusparseDenseToSparse, cusparseSparseToDense", "dense_to_sparse_csr",
               "sparse_to_dense_csr")
ROUTINE_AGREES(CsrToCscAgrees, "The CSC form holds the same matrix, or only its structure if asked",
               "cusparseCsr2cscEx2", "csr_to_csc")

std::vector<Space> other_formats() {
  std::vector<Space> spaces = catalogue();
  std::erase_if(spaces, [](const Space& space) {
    return fixed_case(space).format == Format::vector ||
           (fixed_case(space).format == Format::csr && !space.name.ends_with("_alg3"));
  });
  return spaces;
}

CONFORMANCE_CASES(SparseOps, OtherFormsAgree, other_formats(),
                  .promise =
                      "Each routine agrees in each other format, and with each other "
                      "algorithm, that it lists",
                  .source = "cuSPARSE manual: Generic API Functions", .sweep = true) {
  NEEDS(lack_of(form_of(param)));
  expect_agreement({param});
}

}  // namespace
}  // namespace cuconform::sparse
