// Reads the model's images as cuSPARSE is told to, and checks them by plain dense algebra.
#include <gtest/gtest.h>

#include <stdexcept>

#include "fixtures/sparse/model/catalogue.hpp"
#include "fixtures/sparse/model/edges.hpp"
#include "fixtures/sparse/model/problem.hpp"

namespace cuconform::sparse {
namespace {

struct Matrix {
  int rows;
  int columns;
  std::vector<Value> values = std::vector<Value>(static_cast<std::size_t>(rows) * columns);

  Value& operator()(int row, int column) { return values.at(row * columns + column); }
  Value operator()(int row, int column) const { return values.at(row * columns + column); }
  bool operator==(const Matrix&) const = default;
};

Matrix tabulate(int rows, int columns, const std::function<Value(int, int)>& element) {
  Matrix result{rows, columns};
  for (int i = 0; i < rows * columns; ++i) {
    result.values[i] = element(i / columns, i % columns);
  }
  return result;
}

Matrix turned(Op op, const Matrix& matrix) {
  return op == Op::none ? matrix : tabulate(matrix.columns, matrix.rows, [&](int i, int j) {
    return op == Op::conjugate ? std::conj(matrix(j, i)) : matrix(j, i);
  });
}

Matrix operator*(const Matrix& left, const Matrix& right) {
  EXPECT_EQ(left.columns, right.rows);
  return tabulate(left.rows, right.columns, [&](int i, int j) {
    Value sum;
    for (int inner = 0; inner < left.columns; ++inner) {
      sum += left(i, inner) * right(inner, j);
    }
    return sum;
  });
}

// One matrix of a batch, out of one image.
struct Reader {
  const Case& each;
  const Image& image;
  int batch;

  Matrix read(const Dense& dense) const {
    return tabulate(dense.rows, dense.columns, [&](int i, int j) {
      const int place = dense.order == Order::row ? i * dense.leading + j : j * dense.leading + i;
      return dense.values.get(image, batch * dense.batch_stride + place);
    });
  }

  Matrix read(const Sparse& sparse) const { return read(sparse, each.format); }

  // A sparse vector reads as one column.
  Matrix read(const Sparse& sparse, Format format) const {
    Matrix result{sparse.storage.rows, sparse.storage.columns};
    for (int slot = 0; slot < sparse.storage.slots; ++slot) {
      const Value value = sparse.values.get(image, batch * sparse.values_stride + slot);
      if (const auto [row, column] = cell_of(sparse, format, slot); column >= 0) {
        result(row, column) += value;
      }
    }
    return format == Format::vector ? turned(Op::transpose, result) : result;
  }

  Cell cell_of(const Sparse& sparse, Format format, int slot) const {
    const auto number = [&](const Array& array, int stride, int i) {
      return static_cast<int>(array.get(image, batch * stride + i).real()) - each.base;
    };
    const auto offset = [&](int i) { return number(sparse.offsets, sparse.offsets_stride, i); };
    const auto index = [&](int i) { return number(sparse.indices, sparse.values_stride, i); };
    const auto line_of = [&](int place) {
      int line = 0;
      while (offset(line + 1) <= place) {
        ++line;
      }
      return line;
    };
    const int side = each.block;
    switch (format) {
      case Format::coo:
        return {offset(slot), index(slot)};
      case Format::csc:
        return {index(slot), line_of(slot)};
      case Format::sliced_ell:
        return {line_of(slot) * side + slot % side, index(slot)};
      case Format::bsr: {
        const int block = slot / (side * side);
        const auto [slow, fast] = std::div(slot % (side * side), side);
        const bool by_row = each.block_order == Order::row;
        return {line_of(block) * side + (by_row ? slow : fast),
                index(block) * side + (by_row ? fast : slow)};
      }
      case Format::blocked_ell: {
        const int width = sparse.storage.slots / sparse.storage.rows;
        const auto [row, place] = std::div(slot, width);
        return {row, index(row / side * (width / side) + place / side) * side + place % side};
      }
      default:
        return {line_of(slot), index(slot)};
    }
  }
};

Matrix triangle(const Case& each, const Matrix& matrix) {
  return tabulate(matrix.rows, matrix.columns, [&](int i, int j) -> Value {
    const bool inside = each.upper ? i <= j : i >= j;
    return i == j && each.unit_diagonal ? 1 : inside ? matrix(i, j) : 0;
  });
}

bool obeys_definition(const Case& each, const Problem& p, int batch) {
  const Reader in{each, p.before, batch};
  const Reader out{each, p.after, batch};
  const Value alpha = p.scalars.get(p.after, 0);
  const Value beta = p.scalars.get(p.after, 1);
  const auto scaled = [&](const Matrix& x) {
    return tabulate(x.rows, x.columns, [&](int i, int j) { return alpha * x(i, j); });
  };
  const auto blend = [&](const Matrix& x, const Matrix& old) {
    return tabulate(x.rows, x.columns,
                    [&](int i, int j) { return alpha * x(i, j) + beta * old(i, j); });
  };
  const auto b = [&] { return turned(each.op_b, in.read(p.dense_b)); };
  // Matrix `x` where the sparse C has entries.
  const auto sampled = [&](const Matrix& x) {
    Matrix kept{x.rows, x.columns};
    for (int slot = 0; slot < p.sparse_c.storage.slots; ++slot) {
      const auto [i, j] = in.cell_of(p.sparse_c, each.format, slot);
      kept.values[i * x.columns + j] = x.values[i * x.columns + j];
    }
    return kept;
  };

  switch (each.routine) {
    case Routine::spvv:
      return out.read(p.dense_c) ==
             turned(each.op_a == Op::none ? Op::transpose : each.op_a, in.read(p.sparse_a)) * b();
    case Routine::spmv:
    case Routine::spmm:
      return out.read(p.dense_c) ==
             blend(turned(each.op_a, in.read(p.sparse_a)) * b(), in.read(p.dense_c));
    case Routine::axpby:
    case Routine::sparse_to_dense:
      return out.read(p.dense_c) == blend(in.read(p.sparse_a), in.read(p.dense_c));
    case Routine::scatter: {
      const Matrix x = in.read(p.sparse_a);
      const Matrix old = in.read(p.dense_c);
      return out.read(p.dense_c) ==
             tabulate(x.rows, 1, [&](int i, int) { return x(i, 0) == 0.0 ? old(i, 0) : x(i, 0); });
    }
    case Routine::gather:
      return out.read(p.sparse_c) == sampled(in.read(p.dense_a));
    case Routine::sddmm:
      return out.read(p.sparse_c) ==
             blend(sampled(turned(each.op_a, in.read(p.dense_a)) * b()), in.read(p.sparse_c));
    case Routine::spsv:
    case Routine::spsm:
      return turned(each.op_a, triangle(each, in.read(p.sparse_a))) * out.read(p.dense_c) ==
             scaled(b());
    case Routine::spgemm:
      return out.read(p.sparse_c) == scaled(in.read(p.sparse_a) * in.read(p.sparse_b));
    case Routine::dense_to_sparse:
      return out.read(p.sparse_c) == in.read(p.dense_a);
    case Routine::csr_to_csc:
      return each.structure_only || out.read(p.sparse_c, Format::csc) == in.read(p.sparse_a);
  }
  return false;
}

const Platform hopper{.library = version::cuda_13_0_1, .capability = 90};

void expect_definitions_hold(const Space& space, std::uint32_t seed) {
  const auto documented = [&](const Point& point) {
    return is_documented(case_at(space, point), hopper);
  };
  for (const Point& point :
       sweep::cover(space.extents(), Coverage::each_choice, documented, seed)) {
    const Case each = case_at(space, point);
    const Problem problem = make_problem(each, static_cast<int>(seed % 2));
    for (int batch = 0; batch < each.batch.count; ++batch) {
      EXPECT_TRUE(obeys_definition(each, problem, batch)) << space.describe(point);
    }
  }
}

TEST(SparseModel, ObeysTheDefinitionOfEachRoutine) {
  for (const Space& space : catalogue()) {
    for (std::uint32_t seed = 1; seed <= 3; ++seed) {
      expect_definitions_hold(sized(space, {{5, 3, 7}, {1, 1, 1}, {19, 4, 18}}), seed);
      expect_definitions_hold(sized(off_alignment(space), {{4, 2, 3}}), seed);
    }
    expect_definitions_hold(sized(space, {{0, 2, 3}, {2, 0, 3}, {2, 3, 0}}), 1);
  }
}

TEST(SparseModel, LongSumsStayExactInSixteenBits) {
  for (const char* name : {"spmm_csr", "spmm_blocked_ell", "sddmm_bsr"}) {
    const Space space = space_named(name).only("types=bf16 pattern=long_row scalars=general");
    expect_definitions_hold(sized(space.first_of("block batch"), {{3, 2, 5000}}), 1);
  }
}

TEST(SparseModel, EncodesAsTheHardwareDoes) {
  const auto bits = [](Type type, double value) {
    std::uint16_t half = 0;
    encode(type, reinterpret_cast<std::byte*>(&half), value);
    EXPECT_EQ(decode(type, reinterpret_cast<const std::byte*>(&half)), value);
    return half;
  };
  EXPECT_EQ(bits(Type::f16, 0), 0);
  EXPECT_EQ(bits(Type::f16, 1), 0x3C00);
  EXPECT_EQ(bits(Type::f16, -2047), 0xE7FF);
  EXPECT_EQ(bits(Type::bf16, -3), 0xC040);
}

TEST(SparseModel, SeesACallThatDidNothingOrReadOldInputs) {
  for (const Space& space : catalogue()) {
    const Case each = case_at(space, Point(space.axes.size()));
    const Problem problem = make_problem(each);
    Image right = problem.after;
    Image untouched = problem.before;
    EXPECT_EQ(differences(each, problem, right), "") << space.name;
    EXPECT_NE(differences(each, problem, untouched), "") << space.name;
    const Problem next = make_problem(each, 1);
    ASSERT_EQ(next.before.size(), problem.before.size()) << space.name;
    EXPECT_NE(differences(each, next, right), "") << space.name;
  }
}

TEST(SparseModel, SeesAnyChangedByte) {
  const Case each{.routine = Routine::spmm, .size = {3, 2, 3}, .padding = 1, .scalars = {1, 1}};
  const Problem problem = make_problem(each);
  for (std::size_t i = 0; i < problem.after.size(); ++i) {
    Image actual = problem.after;
    actual[i] ^= std::byte{1};
    ASSERT_NE(differences(each, problem, actual), "") << "byte " << i;
  }
}

TEST(SparseModel, ForgivesOrderOnlyWhereNoneIsPromised) {
  for (const Routine routine : {Routine::dense_to_sparse, Routine::spgemm}) {
    const Case each{.routine = routine, .size = {2, 3, 3}, .pattern = Pattern::even};
    const Problem problem = make_problem(each);
    Image actual = problem.after;
    for (const Array& array : {problem.sparse_c.indices, problem.sparse_c.values}) {
      array.set(actual, 0, array.get(problem.after, 1));
      array.set(actual, 1, array.get(problem.after, 0));
    }
    EXPECT_EQ(differences(each, problem, actual).empty(), routine == Routine::dense_to_sparse);
  }
}

TEST(SparseSpace, ReadsBackWhatItDescribes) {
  const Space& space = space_named("spmm_coo");
  const std::string text = space.describe(*sweep::ProductWalk(space.extents(), 1).next());
  EXPECT_EQ(space.only(text).describe(Point(space.axes.size())), text);
  EXPECT_THROW(space.only("types=f128"), std::invalid_argument);
}

}  // namespace
}  // namespace cuconform::sparse
