//===- OperationFields.h - The fields of 0.1's Operation --------*- C++ -*-===//
//
// Target/Operation.h has not moved, so it includes this file itself, at its
// end.
//
//===----------------------------------------------------------------------===//

#ifndef CONVERGENTUNROLL_COMPAT_OPERATIONFIELDS_H
#define CONVERGENTUNROLL_COMPAT_OPERATIONFIELDS_H

#include "ConvergentUnroll/Compat/Fields.h"

template <>
struct std::tuple_size<convergent_unroll::Operation>
    : convergent_unroll::ReleasedFields<
          &convergent_unroll::Operation::Ties,
          &convergent_unroll::Operation::Publishes,
          &convergent_unroll::Operation::Result,
          &convergent_unroll::Operation::Memory,
          &convergent_unroll::Operation::Continues,
          &convergent_unroll::Operation::NeedsWholeWarp,
          &convergent_unroll::Operation::IsShuffle> {};
template <std::size_t Index>
struct std::tuple_element<Index, convergent_unroll::Operation>
    : convergent_unroll::ReleasedField<Index, convergent_unroll::Operation> {};

#endif
