// Why CUDA does not start. One error has several causes and one cause several errors, so the
// evidence decides. Nothing here looks at the machine.
#pragma once

#include "machine/evidence.hpp"
#include "record/record.hpp"

namespace cuconform {

// Where the evidence does not decide, the problem says so and lists the candidates.
Problem diagnose(const Evidence& evidence);

}  // namespace cuconform
