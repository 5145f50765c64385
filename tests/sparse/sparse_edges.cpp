// Sizes and addresses at which a routine may crash or lose the context, each in a test of its own.
#include <fmt/format.h>

#include "fixtures/sparse/agreement.hpp"
#include "fixtures/sparse/model/edges.hpp"
#include "tests/sparse/sweep.hpp"
#include "tests/sparse/triggers.hpp"

namespace cuconform::sparse {
namespace {

// A Blocked-ELL matrix needs at least one block's rows.
std::vector<Space> spaces_that_may_be_empty() {
  std::vector<Space> spaces = catalogue();
  std::erase_if(spaces,
                [](const Space& space) { return fixed_case(space).format == Format::blocked_ell; });
  return spaces;
}

CONFORMANCE_CASES(SparseEdges, ZeroSizesAgree, spaces_that_may_be_empty(),
                  .promise = "A routine agrees when any or all of its dimensions are 0",
                  .source = "CUDA 13.0 Update 1 release notes: cuSPARSE", .sweep = true) {
  NEEDS(lack_of(form_of(param)));
  expect_agreement({at_zero_sizes(param)}, Coverage::each_choice);
}

CONFORMANCE_CASES(SparseEdges, RoundSizesAgree, catalogue(),
                  .promise =
                      "A routine agrees with each dimension at 1, 2, 3, around powers of "
                      "two, and at 65,535 and one more",
                  .source = "cuSPARSE manual: Generic API Functions", .sweep = true) {
  NEEDS(lack_of(form_of(param)));
  const Space cheap = param.first_of("types pattern");
  expect_agreement({at_round_sizes(param), at_long_sizes(cheap, {grid_limit, grid_limit + 1})},
                   Coverage::each_choice);
}

CONFORMANCE_CASES(SparseEdges, MisalignedArraysAgree, catalogue(),
                  .promise = "A routine agrees when any one array is aligned only to its elements",
                  .source = "cusparseCreateCsr, cusparseCreateDnMat and their like",
                  .sweep = true) {
  NEEDS(lack_of(form_of(param)));
  const Space plain = param.only("types=f32,f64").first_of("pattern scalars pointers again");
  expect_agreement({off_alignment(plain)});
}

// A grid that overflows at 1, 16 or 32 rows or columns a block has overflowed here. These cases are
// slow, so the main job has CSR and the vectors, and the soak has the rest.
std::vector<Space> huge_cases() {
  std::vector<Space> cases;
  const auto add = [&](const Space& space, char dimension, int extent, const std::string& order) {
    const std::string choices =
        fmt::format("pattern=empty_rows order_a={0} order_b={0} order_c={0}", order);
    const Space chosen = fixed_case(space).format == Format::vector ? space : space.only(choices);
    Space one = sized(chosen.plainest(), each_dimension_at({&dimension, 1}, {extent}, 2));
    one.name += fmt::format("_{}{}{}", dimension, extent, order == "row" ? "_by_row" : "");
    cases.push_back(one);
  };
  for (const Space& space : catalogue()) {
    if (fixed_case(space).format != Format::vector && fixed_case(space).format != Format::csr) {
      continue;
    }
    for (const char dimension : form_of(space).dimensions) {
      add(space, dimension, 32 * grid_limit + 1, "column");
    }
  }
  const Space& spmm = space_named("spmm_csr");
  add(spmm, 'n', 16 * grid_limit, "column");
  add(spmm, 'n', 32 * grid_limit + 1, "row");
  add(space_named("spmm_coo"), 'n', 16 * grid_limit, "column");
  return cases;
}

CONFORMANCE_CASES(SparseEdges, HugeSizesAgree, huge_cases(),
                  .promise = "A routine agrees when one dimension is too long for a grid to cover",
                  .source = "cuSPARSE manual: Generic API Functions", .sweep = true) {
  expect_agreement({param});
}

CONFORMANCE_CASES(SparseEdges, KnownFaultsAreGone, triggers(),
                  .promise = "A documented call that some cuSPARSE gets wrong agrees with the host",
                  .source = "cuSPARSE manual: Generic API Functions", .sweep = true) {
  const Space& space = space_named(param.space);
  NEEDS(lack_of(form_of(space)));
  const Terms terms = case_of(param);
  if (!is_documented(vocabulary().read(terms), current_platform())) {
    GTEST_SKIP() << "needs types that this GPU lacks";
  }
  Agreement agreement;
  sweep::Sweep sweep(agreement, current_stack());
  sweep.run(terms);
  sweep.finish();
}

}  // namespace
}  // namespace cuconform::sparse
